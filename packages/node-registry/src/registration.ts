import { AUTONOMY_DURATION_ANNOTATION, EDGE_WORKER_LABEL, NODE_POOL_LABEL } from '@yurt/apis';
import { parseDuration, type Draft, type Node } from '@yurt/kube';
import { InvalidNodeError } from './errors.ts';

export interface Registration {
  readonly name: string;
  readonly pool?: string;
  readonly labels?: Readonly<Record<string, string>>;
  /** True unless `labels` say otherwise. Once the node exists, only it or a cluster administrator may change this. */
  readonly edge?: boolean;
  /** A Go duration. Zero means no limit. */
  readonly autonomy?: string;
}

export function draftNode({ name, pool, labels = {}, edge, autonomy }: Registration): Draft<Node> {
  assertNamed(name);
  if (pool === '') throw new InvalidNodeError(name, 'the name of the pool is empty');
  if (autonomy !== undefined) assertDuration(name, autonomy);

  const merged: Record<string, string> = { [EDGE_WORKER_LABEL]: 'true', ...labels };
  for (const [key, value] of Object.entries({ [NODE_POOL_LABEL]: pool, [EDGE_WORKER_LABEL]: edge?.toString() })) {
    if (value === undefined) continue;
    if (key in labels && labels[key] !== value) {
      throw new InvalidNodeError(name, `the label ${key} cannot be both "${labels[key]}" and "${value}"`);
    }
    merged[key] = value;
  }
  const annotations = autonomy === undefined ? undefined : { [AUTONOMY_DURATION_ANNOTATION]: autonomy };
  return { metadata: { name, labels: merged, annotations } };
}

export function assertNamed(name: string): void {
  if (!name) throw new InvalidNodeError('', 'a node needs a name');
}

export function assertDuration(name: string, text: string): void {
  if (parseDuration(text) !== undefined) return;
  throw new InvalidNodeError(
    name,
    `${JSON.stringify(text)} is not a duration: use h, m and s, as in 72h or 1h30m, or 0 for no limit`,
  );
}
