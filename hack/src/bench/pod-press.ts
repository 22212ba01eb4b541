import { Pods, strategicPatch } from '@yurt/kube';
import type { ControlPlane } from '@yurt/testing';
import { podTraits, realisticPod, realisticStatus, type PodTraits } from './objects.ts';

/** etcd's limit for one transaction. */
const BATCH = 128;

const keyOf = ({ namespace, name }: PodTraits): string => `/registry/pods/${namespace}/${name}`;

/**
 * Makes pods by the thousand, in a small part of the time that the API would take. One pod goes through the API
 * server, and the bytes that it stored are copied in etcd with each pod's own names, addresses and times.
 */
export class PodPress {
  /** The size of one pod as JSON. */
  readonly podBytes: number;
  readonly #plane: ControlPlane;
  /** The stored bytes as Latin-1 text, with the first pod's traits in them. */
  readonly #mould: string;
  readonly #marks: readonly string[];

  static async create(plane: ControlPlane): Promise<PodPress> {
    const traits = podTraits(0, 0);
    const draft = await plane.client
      .with({ fieldManager: 'kube-controller-manager' })
      .create(Pods, realisticPod(traits));
    const pod = await plane.client
      .with({ fieldManager: 'kubelet' })
      .patch(Pods, draft, strategicPatch({ status: realisticStatus(traits) }), { subresource: 'status' });
    const stored = await plane.etcd.get(keyOf(traits));
    await plane.client.delete(Pods, pod, { gracePeriodSeconds: 0 });
    const createdAt = Date.parse(pod.metadata.creationTimestamp ?? '') / 1000;
    const marks = marksOf({ ...traits, uid: pod.metadata.uid }, createdAt);
    return new PodPress(plane, stored.toString('latin1'), marks, JSON.stringify(pod).length);
  }

  constructor(plane: ControlPlane, mould: string, marks: readonly string[], podBytes: number) {
    if (!marks.every((mark) => mould.includes(mark))) throw new Error('the stored pod is not in the expected form');
    this.#plane = plane;
    this.#mould = mould;
    this.#marks = marks;
    this.podBytes = podBytes;
  }

  /** Pods that exist already are set back to ready. */
  async stamp(pods: readonly PodTraits[]): Promise<void> {
    for (let start = 0; start < pods.length; start += BATCH) {
      const entries = pods.slice(start, start + BATCH).map((traits) => {
        const marks = marksOf(traits, traits.startedAt - 3);
        const bytes = this.#marks.reduce((text, mark, index) => text.split(mark).join(marks[index]), this.#mould);
        return { key: keyOf(traits), value: Buffer.from(bytes, 'latin1') };
      });
      await this.#plane.etcd.putAll(entries);
    }
  }
}

/** The traits as protobuf stores them. Equal lengths keep every length prefix right. */
function marksOf(
  { name, namespace, uid, app, ownerUid, nodeName, ip, containerId, startedAt }: PodTraits,
  createdAt: number,
): string[] {
  return [name, namespace, uid, app, ownerUid, nodeName, ip, containerId, varint(startedAt), varint(createdAt)];
}

function varint(value: number): string {
  return value < 128
    ? String.fromCharCode(value)
    : String.fromCharCode((value % 128) + 128) + varint(Math.floor(value / 128));
}
