import { keyOf, messageOf, whenAborted, type KubeObject } from '@yurt/kube';
import { isBug, type Inputs } from '@yurt/runtime';
import jsonPatch from 'fast-json-patch';
import type { Verdict } from './review.ts';
import { Refusal, type AdmissionRequest, type Webhook, type WebhookContext, type WebhookEntry } from './webhook.ts';

/** A served path. */
export interface Route {
  readonly webhook: Webhook;
  readonly entry: WebhookEntry;
  readonly inputs: Inputs;
}

/** Runs a handler. Whatever it does, there is a verdict by the time that the context's signal aborts. */
export async function judge(
  route: Route,
  request: AdmissionRequest<KubeObject>,
  context: WebhookContext,
  onBug: () => void,
): Promise<Verdict> {
  const { signal, log } = context;
  try {
    const outOfTime = whenAborted(signal).then(() => Promise.reject(signal.reason));
    return await Promise.race([handle(route, request, context), outOfTime]);
  } catch (err) {
    if (err instanceof Refusal) return { kind: 'refused', refusal: err };
    if (isBug(err)) onBug();
    log.error({ err, key: keyOf(request.object) }, 'cannot judge a request');
    // The API server applies the policy only when it gets no answer, and takes any refusal as final.
    if (route.webhook.failurePolicy === 'Ignore') return { kind: 'failed' };
    return { kind: 'failed', refusal: new Refusal(500, 'InternalError', messageOf(err)) };
  }
}

async function handle(
  { entry, inputs }: Route,
  request: AdmissionRequest<KubeObject>,
  context: WebhookContext,
): Promise<Verdict> {
  // A configuration can be edited to send more than the handler is written for.
  if (!entry.operations.includes(request.operation)) return { kind: 'allowed' };
  await inputs.untilSynced(context.signal);
  const result = await entry.handle(request, context);
  if (entry.kind === 'validating' || !result) return { kind: 'allowed' };
  const patch = jsonPatch.compare(request.object, result);
  return patch.length > 0 ? { kind: 'patched', patch } : { kind: 'allowed' };
}
