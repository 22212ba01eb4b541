import path from 'node:path';
import { startChild, type Child } from './child.ts';
import { freePort, LOOPBACK, retryIfPortTaken } from './ports.ts';

interface Reply {
  readonly header: { readonly revision: string };
  readonly kvs?: readonly { readonly value: string }[];
}

export class Etcd {
  readonly #dir: string;
  #url = '';
  #peerUrl = '';
  #process?: Child;

  constructor(dir: string) {
    this.#dir = path.join(dir, 'etcd');
  }

  get url(): string {
    return this.#url;
  }

  get process(): Child {
    if (!this.#process) throw new Error('etcd has not been started');
    return this.#process;
  }

  /** After the first time, it comes back on the same ports with the same data. */
  async start(): Promise<void> {
    if (this.#process) return this.#launch();
    await retryIfPortTaken(async () => {
      this.#url = `http://${LOOPBACK}:${await freePort()}`;
      this.#peerUrl = `http://${LOOPBACK}:${await freePort()}`;
      await this.#launch();
    });
  }

  /** Without fsync, only an orderly stop is sure to keep the latest writes. */
  async stop(): Promise<void> {
    await this.#process?.stop(60_000);
  }

  async kill(): Promise<void> {
    await this.#process?.kill();
  }

  async compact(): Promise<void> {
    // The API servers learn of a compaction through this key. Writing it also puts every earlier revision in the past.
    const key = btoa('compact_rev_key');
    const revision = await this.#call('put', { key, value: btoa('0') });
    await this.#call('put', { key, value: btoa(revision) });
    await this.#call('compaction', { revision: await this.#call('range', { key }), physical: true });
  }

  /** The stored bytes, as the API server wrote them. */
  async get(key: string): Promise<Buffer> {
    const value = (await this.#post('range', { key: btoa(key) })).kvs?.[0]?.value;
    if (value === undefined) throw new Error(`etcd has no key ${key}`);
    return Buffer.from(value, 'base64');
  }

  /** Writes behind the API server's back, at most 128 entries at a time. */
  async putAll(entries: readonly { readonly key: string; readonly value: Buffer }[]): Promise<void> {
    const success = entries.map(({ key, value }) => ({
      requestPut: { key: btoa(key), value: value.toString('base64') },
    }));
    await this.#post('txn', { success });
  }

  /** Gives the store's revision. */
  async #call(method: string, body: object): Promise<string> {
    return (await this.#post(method, body)).header.revision;
  }

  async #post(method: string, body: object): Promise<Reply> {
    const response = await fetch(`${this.#url}/v3/kv/${method}`, {
      method: 'POST',
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    if (!response.ok) throw new Error(`etcd refused ${method}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }

  async #launch(): Promise<void> {
    this.#process = startChild('etcd', [
      `--data-dir=${this.#dir}`,
      `--listen-client-urls=${this.#url}`,
      `--advertise-client-urls=${this.#url}`,
      `--listen-peer-urls=${this.#peerUrl}`,
      `--initial-advertise-peer-urls=${this.#peerUrl}`,
      `--initial-cluster=default=${this.#peerUrl}`,
      '--election-timeout=500',
      '--quota-backend-bytes=8000000000',
      '--unsafe-no-fsync',
    ]);
    // Its own word, because a probe could be answered by whoever took the port.
    await this.#process.waitForLine('ready to serve client requests');
  }
}
