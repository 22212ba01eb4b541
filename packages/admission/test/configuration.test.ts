import { describe, expect, it } from 'vitest';
import { TEMPLATE_ANNOTATION } from '../src/configuration/names.ts';
import { planAddresses, planEntries, templateOf } from '../src/configuration/plan.ts';

const service = { name: 'hooks', namespace: 'edge' };
const inside = { service, caBundle: 'ours' };
const outside = { ...inside, origin: 'https://192.0.2.7:9443' };
const paths = new Set(['/a', '/b']);

const entry = (name, more = {}) => ({
  name,
  admissionReviewVersions: ['v1'],
  sideEffects: 'None',
  clientConfig: { service: { ...service, path: `/${name}` } },
  ...more,
});
const published = (name, more = {}) =>
  entry(name, { clientConfig: { service: { ...service, path: `/${name}`, port: 443 }, caBundle: 'ours' }, ...more });
const configuration = (template, webhooks) => ({
  metadata: {
    annotations: { [TEMPLATE_ANNOTATION]: typeof template === 'string' ? template : JSON.stringify(template) },
  },
  webhooks,
});
const templateIn = (patch) => templateOf(patch);

describe('the leader', () => {
  it("sees no change in the API server's defaults", () => {
    const live = published('a', { timeoutSeconds: 10, matchPolicy: 'Equivalent', objectSelector: {} });
    expect(planEntries(configuration([entry('a')], [live]), inside, paths)).toBeUndefined();
  });

  it('records edited and added entries, without the CA, and does not revert them', () => {
    const live = [published('a', { timeoutSeconds: 3 }), published('b')];
    const patch = planEntries(configuration([entry('a'), entry('off')], live), inside, paths);
    expect(patch).not.toHaveProperty('webhooks');
    expect(templateIn(patch)).toMatchObject([{ name: 'a', timeoutSeconds: 3 }, { name: 'off' }, { name: 'b' }]);
    expect(JSON.stringify(patch)).not.toContain('ours');
  });

  it("goes back from a URL to the Service, on the template's port", () => {
    const clientConfig = { service: { ...service, path: '/a', port: 8443 } };
    const live = entry('a', { clientConfig: { url: `${outside.origin}/a`, caBundle: 'old' } });
    expect(planEntries(configuration([entry('a', { clientConfig })], [live]), inside, paths)).toEqual({
      webhooks: [entry('a', { clientConfig: { ...clientConfig, caBundle: 'ours' } })],
    });
  });

  it.each(['', '{', '{}', '[1]', '[{"name":"a"}]', 'null'])(
    'rebuilds the template %j from the live entries',
    (text) => {
      const patch = planEntries(configuration(text, [published('a')]), inside, paths);
      expect(patch).not.toHaveProperty('webhooks');
      expect(templateIn(patch)).toMatchObject([{ name: 'a' }]);
    },
  );
});

describe('a replica that does not lead', () => {
  it('sets the CA and the address, and neither adds nor drops an entry', () => {
    expect(planAddresses(configuration([entry('a')], [entry('newer')]), outside)).toEqual({
      webhooks: [entry('newer', { clientConfig: { url: `${outside.origin}/newer`, caBundle: 'ours' } })],
    });
  });

  it("yields to another replica's address, unless that has no CA", () => {
    const pointed = (caBundle) =>
      configuration([], [entry('a', { clientConfig: { url: 'https://other/a', caBundle } })]);
    expect(planAddresses(pointed('theirs'), { ...outside, yields: true })).toBeUndefined();
    expect(planAddresses(pointed(undefined), { ...outside, yields: true })).toHaveProperty('webhooks');
  });
});
