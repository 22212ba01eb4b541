import { conditionOf } from '@yurt/kube';

/** NaN if there is none, with which every comparison is false. */
export function timeOf(text: string | undefined): number {
  return text ? Date.parse(text) : NaN;
}

/** When a node or pod last turned ready, or stopped being so. */
export function readyChangedAt(object: {
  readonly status?: {
    readonly conditions?: readonly { readonly type?: string; readonly lastTransitionTime?: string }[];
  };
}): number {
  return timeOf(conditionOf(object, 'Ready')?.lastTransitionTime);
}

/** The second time may be unknown. */
export function later(time: number, other: number): number {
  return other > time ? other : time;
}
