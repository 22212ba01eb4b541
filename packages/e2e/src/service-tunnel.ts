import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

/** Stands in for kube-proxy. As the API server's HTTPS proxy, it gets every call to a Service and keeps it on loopback. */
export class ServiceTunnel {
  /** The loopback port behind every Service. Without one, calls fail at once. */
  target?: number;
  readonly #server = createServer().on('connect', (_request, caller) => {
    if (this.target === undefined) return void caller.destroy();
    caller.write('HTTP/1.1 200 OK\r\n\r\n');
    // A failure closes both ends, which is all that the caller needs to know.
    pipeline(caller, connect(this.target, '127.0.0.1'), caller, () => {});
  });

  static async start(): Promise<ServiceTunnel> {
    const tunnel = new ServiceTunnel();
    await once(tunnel.#server.listen(0, '127.0.0.1'), 'listening');
    return tunnel;
  }

  get apiServerEnv(): NodeJS.ProcessEnv {
    const { port } = this.#server.address() as AddressInfo;
    return { HTTPS_PROXY: `http://127.0.0.1:${port}` };
  }

  /** Open calls end with the API server. */
  stop(): void {
    this.#server.close();
  }
}
