import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** Gives its loopback port, or throws if it is not ready for a new connection. */
export type Backend = () => Promise<number>;

/** Stands in for a Service: each new connection goes to the next ready backend, and stays with it. */
export class Balancer {
  readonly #server = createServer({ pauseOnConnect: true, noDelay: true }, (client) => void this.#route(client));
  readonly #sockets = new Set<Socket>();
  readonly #backends = new Set<Backend>();

  static async start(): Promise<Balancer> {
    const balancer = new Balancer();
    await once(balancer.#server.listen(0, '127.0.0.1').unref(), 'listening');
    return balancer;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Returns the way to take it out again, which leaves its connections open. */
  add(backend: Backend): () => void {
    this.#backends.add(backend);
    return () => this.#backends.delete(backend);
  }

  async stop(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    await once(this.#server.close(), 'close');
  }

  async #route(client: Socket): Promise<void> {
    this.#own(client);
    const port = await this.#nextReadyPort();
    if (port === undefined || client.destroyed) return void client.destroy();
    const backend = this.#own(connect({ port, host: '127.0.0.1', noDelay: true }));
    client.on('close', () => backend.destroySoon()).pipe(backend);
    backend.on('close', () => client.destroySoon()).pipe(client);
  }

  async #nextReadyPort(): Promise<number | undefined> {
    for (const backend of Array.from(this.#backends)) {
      const port = await backend().catch(() => undefined);
      if (port === undefined || !this.#backends.delete(backend)) continue;
      // To the back of the line.
      this.#backends.add(backend);
      return port;
    }
    return undefined;
  }

  #own(socket: Socket): Socket {
    this.#sockets.add(socket);
    // A reset reaches the other side as a close.
    return socket.on('error', () => undefined).on('close', () => this.#sockets.delete(socket));
  }
}
