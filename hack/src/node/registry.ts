import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { writeOciArchive, type Image } from '../image/oci.ts';
import { outputOf } from './sandbox.ts';

const ROUTE = /^\/v2\/([^/]+)\/(manifests|blobs)\/([\w.:-]+)(?:\?|$)/;

/** Enough of a registry for containerd to pull from. It speaks plain HTTP, which containerd accepts on loopback. */
export class Registry {
  readonly #dir: string;
  readonly #server = createServer((request, response) => this.#serve(request, response));
  readonly #digests = new Map<string, string>();

  private constructor(dir: string) {
    this.#dir = dir;
  }

  static async start(dir: string): Promise<Registry> {
    mkdirSync(dir);
    const registry = new Registry(dir);
    await once(registry.#server.listen(0, '127.0.0.1').unref(), 'listening');
    return registry;
  }

  /** Gives the name by which a pod asks for the image. */
  async publish(image: Image): Promise<string> {
    const name = `127.0.0.1:${(this.#server.address() as AddressInfo).port}/${image.name}`;
    const archive = path.join(this.#dir, `${image.name}.tar`);
    const { digest } = await writeOciArchive(archive, { ...image, name });
    await outputOf('tar', ['--extract', '--force-local', `--file=${archive}`, `--directory=${this.#dir}`, 'blobs']);
    this.#digests.set(image.name, digest);
    return name;
  }

  #serve(request: IncomingMessage, response: ServerResponse): void {
    const [, repository, kind, reference = ''] = ROUTE.exec(request.url ?? '') ?? [];
    const digest = this.#digests.get(`${repository}:${reference}`) ?? reference;
    let content: Buffer;
    try {
      content = readFileSync(path.join(this.#dir, 'blobs', digest.replace(':', '/')));
    } catch {
      return void response.writeHead(404).end();
    }
    response.writeHead(200, {
      'Content-Type': kind === 'manifests' ? 'application/vnd.oci.image.manifest.v1+json' : 'application/octet-stream',
      'Content-Length': content.length,
      'Docker-Content-Digest': digest,
    });
    response.end(content);
  }
}
