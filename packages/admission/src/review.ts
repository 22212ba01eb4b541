import { isRecord, parseJson, type KubeObject } from '@yurt/kube';
import { Refusal, type AdmissionRequest, type Operation } from './webhook.ts';

const V1 = 'admission.k8s.io/v1';
const VERSIONS: readonly unknown[] = [V1, 'admission.k8s.io/v1beta1'];
const OPERATIONS: readonly unknown[] = ['CREATE', 'UPDATE', 'DELETE'] satisfies Operation[];

/** What a reply echoes. */
export interface Envelope {
  readonly apiVersion: string;
  readonly uid: string;
}

export const NO_ENVELOPE: Envelope = { apiVersion: V1, uid: '' };

export type Review = Envelope & ({ readonly request: AdmissionRequest<KubeObject> } | { readonly refusal: Refusal });

export type Verdict =
  | { readonly kind: 'allowed' }
  | { readonly kind: 'patched'; readonly patch: readonly object[] }
  | { readonly kind: 'refused'; readonly refusal: Refusal }
  /** We could not judge, and the webhook's failure policy says what that means. */
  | { readonly kind: 'failed'; readonly refusal?: Refusal };

export const badRequest = (message: string): Refusal => new Refusal(400, 'BadRequest', message);

/** Never throws: whatever is not an AdmissionReview comes back as a refusal. */
export function parseReview(body: string): Review {
  const root = parseJson(body);
  if (!isRecord(root)) return { ...NO_ENVELOPE, refusal: badRequest('the body is not a JSON object') };
  if (!VERSIONS.includes(root.apiVersion) || root.kind !== 'AdmissionReview' || !isRecord(root.request)) {
    return { ...NO_ENVELOPE, refusal: badRequest('expected an AdmissionReview, v1 or v1beta1, with a request') };
  }

  const { uid, operation, object, oldObject, userInfo, dryRun, requestKind } = root.request;
  const envelope = { apiVersion: String(root.apiVersion), uid: typeof uid === 'string' ? uid : '' };
  const refuse = (message: string): Review => ({ ...envelope, refusal: badRequest(message) });
  if (!envelope.uid) return refuse('request.uid is missing');
  if (!OPERATIONS.includes(operation)) return refuse('request.operation is not CREATE, UPDATE or DELETE');
  const subject = operation === 'DELETE' ? oldObject : object;
  if (!isObject(subject)) return refuse('the request holds no object');
  const former = operation === 'UPDATE' ? oldObject : undefined;
  if (operation === 'UPDATE' && !isObject(former)) return refuse('request.oldObject is missing');

  const { username, groups, uid: userUid, extra } = isRecord(userInfo) ? userInfo : ({} as Record<string, unknown>);
  return {
    ...envelope,
    request: {
      operation: operation as Operation,
      object: subject,
      oldObject: isObject(former) ? former : undefined,
      user: {
        username: typeof username === 'string' ? username : '',
        groups: Array.isArray(groups) ? groups.filter((group) => typeof group === 'string') : [],
        uid: typeof userUid === 'string' ? userUid : undefined,
        extra: isRecord(extra) ? extra : undefined,
      },
      dryRun: dryRun === true,
      requestVersion:
        isRecord(requestKind) && typeof requestKind.version === 'string' ? requestKind.version : undefined,
    },
  };
}

export function formatReply({ apiVersion, uid }: Envelope, verdict: Verdict, warnings: readonly string[] = []): string {
  const refusal = 'refusal' in verdict ? verdict.refusal : undefined;
  const response = {
    uid,
    allowed: !refusal,
    status: refusal ? statusOf(refusal) : { code: 200 },
    ...(verdict.kind === 'patched' && {
      patchType: 'JSONPatch',
      patch: Buffer.from(JSON.stringify(verdict.patch)).toString('base64'),
    }),
    warnings: warnings.length > 0 ? warnings : undefined,
  };
  return JSON.stringify({ apiVersion, kind: 'AdmissionReview', response });
}

function statusOf({ code, reason, message, causes }: Refusal): object {
  return { status: 'Failure', code, reason, message, details: causes.length > 0 ? { causes } : undefined };
}

export function isObject(value: unknown): value is KubeObject {
  return isRecord(value) && isRecord(value.metadata);
}
