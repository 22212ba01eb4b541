import type { RequestRecord } from '@yurt/kube';
import { Counter, type Registry } from 'prom-client';

/** Gives the `observe` option for the transports whose requests are to be counted. */
export function countRequests(registry: Registry): (request: RequestRecord) => void {
  const requests = new Counter({
    name: 'rest_client_requests_total',
    help: 'Requests to the API server, by status code, method and host.',
    labelNames: ['code', 'method', 'host'],
    registers: [registry],
  });
  const forbidden = new Counter({
    name: 'yurt_forbidden_requests_total',
    help: 'Requests that the API server answered with 403, by verb and resource.',
    labelNames: ['verb', 'resource'],
    registers: [registry],
  });
  return ({ operation: { verb, resource }, method, host, status }) => {
    requests.inc({ code: status ?? '<error>', method, host });
    if (status === 403) forbidden.inc({ verb, resource });
  };
}
