import { mkdir, readFile, rename } from 'node:fs/promises';
import path from 'node:path';
import { isRecord, messageOf, parseJson, type Pod } from '@yurt/kube';
import type { Logger } from '@yurt/runtime';
import { toListedPod, type ListedPod } from './listed-pod.ts';
import { writeAtomically } from './write-atomically.ts';

/** Later releases must go on reading every earlier version. Adding a field needs no new one. */
const VERSION = 1;

export interface SavedState {
  readonly pods: readonly ListedPod[];
  readonly lastContact?: string;
}

/** The pod list on disk, for a start without the cloud. */
export class StateFile {
  readonly #file: string;
  readonly #node: string;
  readonly #log: Logger;

  constructor(stateDir: string, node: string, log: Logger) {
    this.#file = path.join(stateDir, 'pods.json');
    this.#node = node;
    this.#log = log;
  }

  /** Gives undefined if there is no usable file. One that is damaged is set aside. */
  async load(): Promise<SavedState | undefined> {
    const file = this.#file;
    let text: string;
    try {
      await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
      text = await readFile(file, 'utf8');
    } catch (cause) {
      if (isRecord(cause) && cause.code === 'ENOENT' && cause.syscall === 'open') return undefined;
      throw new Error(`cannot use --state-dir: ${messageOf(cause)}`, { cause });
    }

    try {
      return parseState(text, this.#node);
    } catch (error) {
      this.#log.error(
        { file, problem: messageOf(error) },
        'the state file is corrupt or foreign, and will be replaced',
      );
      await rename(file, `${file}.corrupt`).catch((err: unknown) => this.#log.warn({ err }, 'cannot set it aside'));
      return undefined;
    }
  }

  /** `podList` is a `PodList` as JSON. */
  save(podList: readonly Buffer[], lastContact?: string): Promise<void> {
    const header = JSON.stringify({ version: VERSION, node: this.#node, lastContact }).slice(0, -1);
    return writeAtomically(this.#file, [`${header},"podList":`, ...podList, '}\n'], { mode: 0o600 });
  }
}

function parseState(text: string, node: string): SavedState {
  const state = parseJson(text);
  // The parser's own message would quote the file, and a pod's environment can hold a secret.
  if (state === undefined) throw new Error('it is not JSON');
  if (!isRecord(state) || typeof state.version !== 'number') throw new Error('it has no version');
  if (state.version !== VERSION) throw new Error(`its version is ${state.version}, and this release reads ${VERSION}`);
  if (state.node !== node) throw new Error('it belongs to another node');
  const items = isRecord(state.podList) ? state.podList.items : undefined;
  if (!Array.isArray(items) || !items.every(isPod)) throw new Error('it holds no list of pods');
  const { lastContact } = state;
  const isTime = typeof lastContact === 'string' && !Number.isNaN(Date.parse(lastContact));
  return { pods: items.map(toListedPod), lastContact: isTime ? lastContact : undefined };
}

function isPod(value: unknown): value is Pod {
  if (!isRecord(value) || !isRecord(value.metadata)) return false;
  const { name, namespace, uid, resourceVersion } = value.metadata;
  return [name, namespace, uid, resourceVersion].every((field) => typeof field === 'string');
}
