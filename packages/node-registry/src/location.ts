import { isIPv6 } from 'node:net';
import type { Node } from '@yurt/kube';

const ADDRESS_PREFERENCE = ['InternalIP', 'ExternalIP', 'InternalDNS', 'ExternalDNS', 'Hostname'];
const DEFAULT_KUBELET_PORT = 10_250;

/** The best of the addresses that the node has reported, if any. */
export function kubeletAddressOf({ status }: Node): string | undefined {
  const addresses = status?.addresses ?? [];
  return ADDRESS_PREFERENCE.flatMap((wanted) => addresses.filter(({ type }) => type === wanted))
    .map(({ address }) => address)
    .find(Boolean);
}

export function kubeletUrlOf(node: Node): string {
  const host = kubeletAddressOf(node) ?? node.metadata.name;
  // The server stores 0 for a port that was never reported.
  const port = node.status?.daemonEndpoints?.kubeletEndpoint?.Port || DEFAULT_KUBELET_PORT;
  return `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
