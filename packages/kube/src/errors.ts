import { isRecord } from './objects.ts';

/** What was asked of the API server, in RBAC's terms. */
export interface Operation {
  readonly verb: string;
  /** Such as `pods/status` or `daemonsets.apps`. */
  readonly resource: string;
  readonly key?: string;
}

function describe({ verb, resource, key }: Operation): string {
  return key ? `${verb} ${resource} ${key}` : `${verb} ${resource}`;
}

export interface StatusCause {
  readonly reason?: string;
  readonly message?: string;
  readonly field?: string;
}

/** The API server refused. Branch on `status` and `reason`, never on the message. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly operation: Operation;
  readonly status: number;
  /** The `Status` reason, such as `AlreadyExists`; empty if the body was not a `Status`. */
  readonly reason: string;
  /** The server's own words, without the operation. */
  readonly detail: string;
  readonly causes: readonly StatusCause[];

  /** `body` is a parsed `Status`, or whatever text came instead of one. */
  constructor(operation: Operation, status: number, body: unknown) {
    const { message, reason, details }: Record<string, unknown> = isRecord(body) ? body : { message: body };
    const detail = typeof message === 'string' ? message.trim().slice(0, 4096) : '';
    super(`${describe(operation)}: ${detail || 'refused'} (HTTP ${status})`);
    this.operation = operation;
    this.status = status;
    this.reason = typeof reason === 'string' ? reason : '';
    this.detail = detail;
    this.causes = isRecord(details) && Array.isArray(details.causes) ? (details.causes as StatusCause[]) : [];
  }
}

/** No usable answer came. A write may or may not have happened. */
export class TransportError extends Error {
  override readonly name = 'TransportError';
  readonly operation: Operation;
  readonly server: string;

  constructor(operation: Operation, server: string, cause: unknown) {
    super(`${describe(operation)}: no usable answer from ${server}: ${messageOf(cause)}`, { cause });
    this.operation = operation;
    this.server = server;
  }
}

/** The kubeconfig, or a file or plugin that it names, is unusable. The message never holds a credential. */
export class CredentialsError extends Error {
  override readonly name = 'CredentialsError';
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

export const isForbidden = (error: unknown): boolean => hasStatus(error, 403);
export const isNotFound = (error: unknown): boolean => hasStatus(error, 404);
export const isAlreadyExists = (error: unknown): boolean => hasStatus(error, 409) && error.reason === 'AlreadyExists';
/** A precondition failed: the object has changed since it was read. */
export const isConflict = (error: unknown): boolean => hasStatus(error, 409) && error.reason !== 'AlreadyExists';
/** The server no longer has the history that a watch or a continue token asks for. */
export const isExpired = (error: unknown): boolean => hasStatus(error, 410);
export const isInvalid = (error: unknown): boolean => hasStatus(error, 422);

/** For `.catch`: an object that is gone gives undefined, and every other error passes on. */
export function ignoreNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}
