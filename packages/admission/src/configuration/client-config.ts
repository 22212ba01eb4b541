import { isDeepStrictEqual } from 'node:util';
import type { MutatingWebhookConfiguration } from '@yurt/kube';

/** An entry of either configuration. */
export type Entry = NonNullable<MutatingWebhookConfiguration['webhooks']>[number];

/** How the API server reaches a webhook. A CRD's conversion has the same shape. */
export type ClientConfig = Entry['clientConfig'];

export interface Destination {
  readonly service: { readonly name: string; readonly namespace: string };
  /** Such as `https://192.0.2.7:9443`. It replaces the Service. */
  readonly origin?: string;
  /** In base64. */
  readonly caBundle: string;
  /**
   * Leaves alone what another replica has pointed elsewhere. Replicas outside a cluster each have an address of their
   * own, and would otherwise overwrite each other without end.
   */
  readonly yields?: boolean;
}

const DEFAULT_SERVICE_PORT = 443;

export function pathOf({ service, url = '' }: ClientConfig): string {
  return service?.path ?? (URL.canParse(url) ? new URL(url).pathname : '/');
}

/** `live`, pointed at us. The Service's port, which a URL does not keep, comes from `original`. */
export function pointAt(destination: Destination, live: ClientConfig, original = live): ClientConfig {
  const { service, origin, caBundle, yields } = destination;
  const path = pathOf(live);
  const port = (live.service ?? original.service)?.port ?? DEFAULT_SERVICE_PORT;
  const address = origin ? { url: origin + path } : { service: { ...service, path, port } };
  const { caBundle: liveBundle, ...liveAddress } = live;
  return yields && liveBundle && !isDeepStrictEqual(liveAddress, address) ? live : { ...address, caBundle };
}
