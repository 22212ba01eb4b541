import { ApiError, sleep, whenAborted } from '@yurt/kube';
import type { LeaderRecord, Lock } from '../src/index.ts';

/** A record in memory, for testing on a fake clock. Like an annotation, it holds whole seconds. */
export class Cell {
  record?: LeaderRecord;
  version = 0;
  readonly watchers = new Set<(state) => void>();

  get state() {
    const { record } = this;
    const second = Math.floor((record?.renewedAt ?? 0) / 1000);
    return record && { record, fingerprint: JSON.stringify({ ...record, renewedAt: second }) };
  }

  set(record?: LeaderRecord) {
    this.record = record;
    this.version++;
    for (const watcher of this.watchers) watcher(this.state);
  }
}

export class MemoryLock implements Lock {
  readonly calls: string[] = [];
  /** Each way. */
  latencyMs = 0;
  network: 'up' | 'down' | 'stalled' = 'up';
  watching: 'works' | 'fails' | 'silent' = 'works';
  readonly #cell: Cell;
  #version = 0;

  constructor(cell: Cell) {
    this.#cell = cell;
  }

  read(options) {
    return this.#call('read', options, () => {
      this.#version = this.#cell.version;
      return this.#cell.state;
    });
  }

  write(record, options) {
    return this.#call('write', options, () => {
      if (this.#version !== this.#cell.version) throw new ApiError({ verb: 'update', resource: 'locks' }, 409, {});
      this.#cell.set(record);
      this.#version = this.#cell.version;
    });
  }

  async watch(onChange, signal) {
    if (this.watching === 'fails') throw new Error('watch refused');
    const watcher = (state) => this.watching === 'works' && this.network === 'up' && onChange(state);
    this.#cell.watchers.add(watcher);
    await whenAborted(signal);
    this.#cell.watchers.delete(watcher);
  }

  subjects() {
    return [];
  }

  async #call<T>(name, { signal, timeoutMs }, act: () => T) {
    this.calls.push(name);
    if (this.network === 'down') throw new Error('connection refused');
    if (this.network === 'stalled') {
      await sleep(timeoutMs, signal);
      throw new Error('timed out');
    }
    if (this.latencyMs) await sleep(this.latencyMs, signal);
    const result = act();
    if (this.latencyMs) await sleep(this.latencyMs, signal);
    return result;
  }
}
