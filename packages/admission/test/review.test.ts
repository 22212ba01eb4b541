import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatReply, parseReview } from '../src/review.ts';

const object = { metadata: { name: 'a' } };
const review = (request, apiVersion = 'admission.k8s.io/v1') =>
  JSON.stringify({
    apiVersion,
    kind: 'AdmissionReview',
    request: { uid: 'u', operation: 'CREATE', object, ...request },
  });

it('gives a deletion the object that is to go', () => {
  const userInfo = { username: 'ada', groups: ['ops'], uid: '7', extra: { scopes: ['read'] } };
  expect(parseReview(review({ operation: 'DELETE', object: null, oldObject: object, userInfo, dryRun: true }))).toEqual(
    {
      apiVersion: 'admission.k8s.io/v1',
      uid: 'u',
      request: { operation: 'DELETE', object, user: userInfo, dryRun: true },
    },
  );
});

it.each([
  ['', /not a JSON object/],
  ['{"a":', /not a JSON object/],
  [review({}, 'admission.k8s.io/v2'), /v1 or v1beta1/],
  [review({ uid: 7 }), /uid/],
  [review({ operation: 'CONNECT' }), /operation/],
  [review({ object: { metadata: null } }), /no object/],
  [review({ operation: 'UPDATE' }), /oldObject/],
])('refuses %s', (body, message) => {
  expect(parseReview(body)).toMatchObject({ refusal: { code: 400, message: expect.stringMatching(message) } });
});

it('makes of any input either a well-formed request or a refusal that can be sent', () => {
  const field = fc.constantFrom('uid', 'operation', 'object', 'oldObject', 'userInfo', 'dryRun', '__proto__');
  const value = fc.oneof(
    fc.jsonValue(),
    fc.constantFrom('UPDATE', 'DELETE', object, { groups: [1, 'a'], username: {} }),
  );
  const mangled = fc.dictionary(field, value).map((request) => review(request));
  const spliced = fc
    .tuple(mangled, fc.nat(150), fc.nat(5), fc.string({ unit: 'binary', maxLength: 3 }))
    .map(([text, at, cut, insert]) => text.slice(0, at) + insert + text.slice(at + cut));
  const outcomes = new Set();

  fc.assert(
    fc.property(fc.oneof(mangled, spliced, fc.json(), fc.string({ unit: 'binary' })), (body) => {
      const parsed = parseReview(body);
      outcomes.add('refusal' in parsed);
      const verdict = 'refusal' in parsed ? ({ kind: 'refused', ...parsed } as const) : ({ kind: 'allowed' } as const);
      expect(JSON.parse(formatReply(parsed, verdict)).response).toMatchObject({
        uid: parsed.uid,
        allowed: 'request' in parsed,
      });
      if ('refusal' in parsed) return;
      const { object: subject, user } = parsed.request;
      expect(subject.metadata).toBeTypeOf('object');
      expect([user.username, ...user.groups].every((text) => typeof text === 'string')).toBe(true);
    }),
    { seed: 3, numRuns: 5000 },
  );
  expect(outcomes).toEqual(new Set([true, false]));
});
