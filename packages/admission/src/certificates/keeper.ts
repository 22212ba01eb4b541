import type { Logger } from '@yurt/runtime';
import { Counter, Gauge, type Registry } from 'prom-client';
import { isSameMaterial, type KeyPair, type Material, type Serving } from './material.ts';
import { isIn, renew, type Renewed } from './renewal.ts';
import type { CertificateStore } from './store.ts';

export interface KeeperOptions {
  readonly store: CertificateStore;
  /** Receives a copy, for tools that expect the files. Nothing depends on it. */
  readonly mirror?: CertificateStore;
  readonly host: string;
  readonly serve: (pair: KeyPair) => void;
  /** How long a published CA takes to reach every API server. */
  readonly settleMs: number;
  readonly log: Logger;
  readonly registry: Registry;
}

const MAX_RACES = 5;

/** Keeps the store sound, and decides when this replica starts to serve what it holds. */
export class CertificateKeeper {
  readonly #options: KeeperOptions;
  readonly #reads: Counter;
  readonly #readErrors: Counter;
  readonly #expiry: Gauge;
  #served?: Serving;
  #mirrored?: Material;
  #published?: { readonly bundle: string; readonly since: number };

  constructor(options: KeeperOptions) {
    const registers = [options.registry];
    this.#options = options;
    this.#reads = new Counter({
      name: 'certwatcher_read_certificate_total',
      help: 'Reads of the serving certificate from its store.',
      registers,
    });
    this.#readErrors = new Counter({
      name: 'certwatcher_read_certificate_errors_total',
      help: 'Reads of the serving certificate that gave nothing to serve.',
      registers,
    });
    this.#expiry = new Gauge({
      name: 'yurt_webhook_certificate_expiration_timestamp_seconds',
      help: 'When the certificate being served, or else its CA, expires.',
      registers,
    });
    // No sample until there is a certificate: a zero would set off every expiry alert.
    this.#expiry.remove();
  }

  /** Reads and renews the store. A certificate from a CA that is not published yet waits for `published`. */
  async refresh(signal: AbortSignal): Promise<Renewed> {
    this.#reads.inc();
    const renewed = await this.#renew(signal).catch((error: unknown) => {
      this.#readErrors.inc();
      throw error;
    });
    if (!this.#served || isIn(this.#published?.bundle ?? '', renewed.serving.issuer)) this.#serve(renewed.serving);
    await this.#copy(renewed.material, signal);
    return renewed;
  }

  /** Every configuration now holds this material's CAs. `justNow` says that one had to be written. */
  published({ material, serving }: Renewed, justNow: boolean): void {
    const bundle = material['ca-cert.pem'];
    if (justNow || this.#published?.bundle !== bundle) this.#published = { bundle, since: performance.now() };
    this.#serve(serving);
  }

  async #renew(signal: AbortSignal): Promise<Renewed> {
    const { store, host, settleMs, log } = this.#options;
    const published = this.#published;
    const trusted = published && performance.now() - published.since >= settleMs ? published.bundle : undefined;
    for (let race = 0; race < MAX_RACES; race++) {
      const snapshot = await store(signal);
      const renewed = await renew(snapshot.material, { host, now: Date.now(), trusted, served: this.#served });
      if (isSameMaterial(snapshot.material, renewed.material)) return renewed;
      // The loser of a race reads again, and finds the winner's material sound.
      if (!(await snapshot.replace(renewed.material))) continue;
      const isNew = (item: keyof Material): boolean => snapshot.material[item] !== renewed.material[item];
      log.info({ newCa: isNew('ca-key.pem'), newCertificate: isNew('cert.pem') }, 'stored webhook certificates');
      return renewed;
    }
    throw new Error('something else keeps changing the stored certificates');
  }

  #serve(serving: Serving): void {
    const { cert, key, certificate, expiresAt } = serving;
    if (cert === this.#served?.cert) return;
    this.#options.serve({ cert, key });
    this.#served = serving;
    this.#expiry.set(expiresAt / 1000);
    const fields = { serial: certificate.serialNumber, expires: new Date(expiresAt).toISOString() };
    this.#options.log.info(fields, 'loaded the webhook certificate');
  }

  async #copy(material: Material, signal: AbortSignal): Promise<void> {
    const { mirror, log } = this.#options;
    if (!mirror || (this.#mirrored && isSameMaterial(this.#mirrored, material))) return;
    this.#mirrored = material;
    try {
      const snapshot = await mirror(signal);
      if (!isSameMaterial(snapshot.material, material)) await snapshot.replace(material);
    } catch (err) {
      log.warn({ err }, 'cannot copy the webhook certificates to files; serving them from memory');
    }
  }
}
