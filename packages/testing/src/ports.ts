import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { messageOf } from '@yurt/kube';

export const LOOPBACK = '127.0.0.1';

const handedOut = new Set<number>();

/**
 * A loopback port that is free now and that this process has not been given before. It lies below the range from
 * which the kernel serves outgoing connections, so it also stays free while its server restarts.
 */
export async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < 200; attempt++) {
    const port = randomInt(12_000, 30_000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if (await canListen(port)) return port;
  }
  throw new Error(`cannot listen on any port of ${LOOPBACK}`);
}

function canListen(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}

/** Someone else can take a free port before its server binds it. `start` must pick new ports each time. */
export async function retryIfPortTaken<T>(start: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start();
    } catch (error) {
      if (attempt === 5 || !messageOf(error).includes('address already in use')) throw error;
    }
  }
}
