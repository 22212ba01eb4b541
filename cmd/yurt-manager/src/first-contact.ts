import { ApiError, sleep, type KubeClient } from '@yurt/kube';
import type { Component, Logger } from '@yurt/runtime';

const ATTEMPTS = 3;
const PAUSE_MS = 1000;
const TIMEOUT_MS = 10_000;

/** Fails the start on a wrong address or refused credentials, which the caches would retry for two minutes. */
export function firstContact(client: KubeClient, log: Logger): Component {
  return {
    async start(signal) {
      for (let attempt = 1; ; attempt++) {
        try {
          const { gitVersion } = await client.with({ signal }).request<{ gitVersion?: string }>({
            operation: { verb: 'get', resource: '/version' },
            method: 'GET',
            path: '/version',
            timeoutMs: TIMEOUT_MS,
          });
          return log.info({ version: gitVersion }, 'reached the API server');
        } catch (error) {
          // Any other refusal comes from a server that is there, and may pass.
          if (error instanceof ApiError && error.status !== 401) return;
          if (attempt === ATTEMPTS) throw error;
        }
        await sleep(PAUSE_MS, signal);
      }
    },
    stop: async () => undefined,
  };
}
