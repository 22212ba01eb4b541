import type { KubeClient, KubeObject, Resource, StatusCause } from '@yurt/kube';
import {
  allowCaching,
  type CacheReader,
  type FlagValues,
  type Input,
  type Logger,
  type Permission,
} from '@yurt/runtime';

export type Operation = 'CREATE' | 'UPDATE' | 'DELETE';

export interface AdmissionRequest<T> {
  readonly operation: Operation;
  /** For a deletion, the object that is to go. On creation it may still lack a name and a uid. */
  readonly object: T;
  /** Only for an update. */
  readonly oldObject?: T;
  readonly user: {
    readonly username: string;
    readonly groups: readonly string[];
    readonly uid?: string;
    /** What else the authenticator knows, such as a token's scopes. */
    readonly extra?: Readonly<Record<string, unknown>>;
  };
  readonly dryRun: boolean;
  /** The API version that the user wrote. The objects have been converted to the webhook's. */
  readonly requestVersion?: string;
}

export interface WebhookContext {
  /** It has synced, but may lag: an old answer beats none. Confirm with `client` what must be certain. */
  readonly cache: CacheReader;
  /** For reads and reviews. A webhook has no side effects. */
  readonly client: KubeClient;
  readonly flags: FlagValues;
  readonly log: Logger;
  /** The working namespace. */
  readonly namespace: string;
  /** Aborts when the request's time is up or its caller has gone. */
  readonly signal: AbortSignal;
  /** Shown to the user by kubectl, whether or not the request is admitted. */
  readonly warn: (message: string) => void;
}

/** Thrown by a handler to refuse the request. Any other error leaves the outcome to the failure policy. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: number;
  /** A `Status` reason, such as `Forbidden` or `Invalid`. */
  readonly reason: string;
  readonly causes: readonly StatusCause[];

  constructor(code: number, reason: string, message: string, causes: readonly StatusCause[] = []) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.causes = causes;
  }
}

export interface Handler<T, Result> {
  /** Its name in the webhook configuration. */
  readonly name: string;
  readonly operations: readonly Operation[];
  handle(request: AdmissionRequest<T>, context: WebhookContext): Result | Promise<Result>;
}

export interface WebhookSpec<T extends KubeObject> {
  /** Its name in `--disable-independent-webhooks`, if it has no controller. */
  readonly name: string;
  /** One line for the reference. */
  readonly summary: string;
  /** The full name of the controller with which it is turned on and off. */
  readonly controller?: string;
  readonly resource: Resource<T>;
  /** What the API server does when we give no verdict. */
  readonly failurePolicy: 'Ignore' | 'Fail';
  /** How long the API server waits for us. 10 if absent. */
  readonly timeoutSeconds?: number;
  /** CEL expressions by name. The API server calls only for requests that meet them all. */
  readonly matchConditions?: Readonly<Record<string, string>>;
  readonly reads?: readonly Input[];
  /** Rights beyond caching what it reads. */
  readonly rbac?: readonly Permission[];
  /** Gives a changed copy of the object, or undefined to leave it. The difference is sent as a JSON patch. */
  readonly mutating?: Handler<T, T | undefined>;
  readonly validating?: Handler<T, void>;
}

/** One entry of a webhook configuration, and the path that serves it. */
export interface WebhookEntry extends Handler<KubeObject, unknown> {
  readonly kind: 'mutating' | 'validating';
  readonly path: string;
}

export interface Webhook extends Omit<WebhookSpec<KubeObject>, 'mutating' | 'validating'> {
  readonly reads: readonly Input[];
  readonly entries: readonly WebhookEntry[];
  /** Every right that it needs. */
  readonly permissions: readonly Permission[];
}

export function defineWebhook<T extends KubeObject>({ mutating, validating, ...spec }: WebhookSpec<T>): Webhook {
  const { resource, reads = [], rbac = [] } = spec;
  // OpenYurt's spelling, which existing configurations point to.
  const stem = [resource.group || 'core.openyurt.io', resource.version, resource.kind.toLowerCase()]
    .join('-')
    .replaceAll('.', '-');
  const entries: WebhookEntry[] = [];
  if (mutating) entries.push({ ...mutating, kind: 'mutating', path: `/mutate-${stem}` });
  if (validating) entries.push({ ...validating, kind: 'validating', path: `/validate-${stem}` });
  return { ...spec, reads, entries, permissions: [...reads.map(({ source }) => allowCaching(source)), ...rbac] };
}
