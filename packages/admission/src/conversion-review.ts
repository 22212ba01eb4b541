import { setImmediate as nextTurn } from 'node:timers/promises';
import { isRecord, keyOf, messageOf, parseJson, type KubeObject } from '@yurt/kube';
import type { Conversion } from './conversion.ts';
import { isObject, type Envelope } from './review.ts';
import { Refusal } from './webhook.ts';

const V1 = 'apiextensions.k8s.io/v1';
const VERSIONS: readonly unknown[] = [V1, 'apiextensions.k8s.io/v1beta1'];
/** A review can hold a whole list, and the same thread renews the lease. */
const OBJECTS_PER_TURN = 200;

export interface ConversionAnswer {
  readonly reply: string;
  /** Why nothing was converted. */
  readonly failure?: string;
}

/** Never rejects. The protocol has no partial success, so one object that cannot be converted fails the review. */
export async function answerConversion(
  body: string | Refusal,
  conversions: readonly Conversion[],
): Promise<ConversionAnswer> {
  const unknown = { apiVersion: V1, uid: '' };
  if (body instanceof Refusal) return fail(unknown, body.message);
  const root = parseJson(body);
  if (!isRecord(root)) return fail(unknown, 'the body is not a JSON object');
  if (!VERSIONS.includes(root.apiVersion) || root.kind !== 'ConversionReview' || !isRecord(root.request)) {
    return fail(unknown, 'expected a ConversionReview, v1 or v1beta1, with a request');
  }

  const { uid, desiredAPIVersion, objects } = root.request;
  const envelope = { apiVersion: String(root.apiVersion), uid: typeof uid === 'string' ? uid : '' };
  if (!envelope.uid) return fail(envelope, 'request.uid is missing');
  if (typeof desiredAPIVersion !== 'string') return fail(envelope, 'request.desiredAPIVersion is missing');
  if (!Array.isArray(objects)) return fail(envelope, 'request.objects is not a list');

  try {
    const convertedObjects: KubeObject[] = [];
    for (const object of objects) {
      convertedObjects.push(convert(object, desiredAPIVersion, conversions));
      if (convertedObjects.length % OBJECTS_PER_TURN === 0) await nextTurn();
    }
    return { reply: format(envelope, { result: { status: 'Success' }, convertedObjects }) };
  } catch (error) {
    return fail(envelope, messageOf(error));
  }
}

function convert(object: unknown, desired: string, conversions: readonly Conversion[]): KubeObject {
  const { apiVersion, kind } = isRecord(object) ? object : ({} as Record<string, unknown>);
  if (!isObject(object) || typeof apiVersion !== 'string' || typeof kind !== 'string') {
    throw new TypeError('an item of request.objects lacks its apiVersion, kind or metadata');
  }
  const conversion = conversions.find(
    ({ resource }) => resource.kind === kind && apiVersion.startsWith(`${resource.group}/`),
  );
  if (!conversion) throw new RangeError(`this manager does not convert ${kind} of ${apiVersion}`);
  try {
    return conversion.convert({ ...object, apiVersion }, desired);
  } catch (cause) {
    throw new Error(`cannot convert ${kind} ${keyOf(object)} to ${desired}: ${messageOf(cause)}`, { cause });
  }
}

function fail(envelope: Envelope, failure: string): ConversionAnswer {
  return { reply: format(envelope, { result: { status: 'Failure', message: failure } }), failure };
}

function format({ apiVersion, uid }: Envelope, response: object): string {
  return JSON.stringify({ apiVersion, kind: 'ConversionReview', response: { uid, ...response } });
}
