import type { IncomingMessage } from 'node:http';
import {
  ApiError,
  formatDuration,
  keyOf,
  parseJson,
  pathOf,
  Pods,
  readText,
  TransportError,
  type Authentication,
  type Credentials,
  type ObjectRef,
  type Operation,
} from '@yurt/kube';
import { buildInfo } from '@yurt/runtime';
import { WebSocket, type ClientOptions } from 'ws';
import { CliError } from '../errors.ts';
import { V4, V5 } from './protocol.ts';

export interface ExecRequest {
  readonly pod: ObjectRef;
  readonly container: string;
  readonly command: readonly string[];
  readonly stdin: boolean;
  readonly tty: boolean;
}

const MAX_REDIRECTS = 5;
const REDIRECTS: ReadonlySet<number | undefined> = new Set([301, 302, 303, 307, 308]);
/** Above the 30 s that the API server spends dialling a kubelet, so that its own explanation arrives. */
const HANDSHAKE_TIMEOUT_MS = 45_000;
const MAX_REFUSAL_BYTES = 64 * 1024;
const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

/** Starts the command. The socket comes paused, so that no output passes before someone listens. */
export async function connect(
  credentials: Credentials,
  request: ExecRequest,
  timeoutMs = HANDSHAKE_TIMEOUT_MS,
): Promise<WebSocket> {
  const { server } = credentials;
  const operation = { verb: 'exec', resource: 'pods', key: keyOf(request.pod) };
  let url = execUrl(server, request);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    // Another port may be another program. As with kubectl, credentials never travel in the clear either.
    const isTrusted = url.origin === server.origin && url.protocol === 'https:';
    const options = socketOptions(await credentials.current(), isTrusted);
    const answer = await handshake(url, options, operation, timeoutMs);
    if (answer instanceof WebSocket) return answer;
    url = redirectTarget(url, answer.location);
  }
  throw new CliError(`gave up after ${MAX_REDIRECTS} redirects`);
}

function execUrl(server: URL, { pod, container, command, stdin, tty }: ExecRequest): URL {
  const url = new URL(server.origin);
  url.pathname = server.pathname.replace(/\/$/, '') + pathOf(Pods, { ...pod.metadata, subresource: 'exec' });
  url.searchParams.set('container', container);
  for (const word of command) url.searchParams.append('command', word);
  // A terminal merges the two outputs.
  for (const [name, isOn] of Object.entries({ stdin, stdout: true, stderr: !tty, tty })) {
    if (isOn) url.searchParams.set(name, 'true');
  }
  return url;
}

function socketOptions({ headers, tls, proxyAgent }: Authentication, isTrusted: boolean): ClientOptions {
  const { cert, key, ...trust } = tls;
  return {
    ...trust,
    ...(isTrusted && { cert, key }),
    headers: { ...(isTrusted && headers), 'User-Agent': `kubectl-yurt/v${buildInfo.version}` },
    agent: proxyAgent,
    perMessageDeflate: false,
    maxPayload: MAX_MESSAGE_BYTES,
  };
}

function redirectTarget(from: URL, location: string): URL {
  if (!URL.canParse(location, from.href)) throw new CliError('the server redirected to something that is not a URL');
  const to = new URL(location, from);
  to.protocol = to.protocol.replace(/^ws/, 'http');
  // The rest of the URL may hold a token.
  const refusal = `refusing a redirect to ${to.protocol}//${to.host}`;
  if (to.hostname !== from.hostname) throw new CliError(`${refusal}: it is not the API server's host`);
  if (to.protocol !== from.protocol && to.protocol !== 'https:') throw new CliError(`${refusal}: it is not HTTPS`);
  to.username = to.password = to.hash = '';
  return to;
}

function handshake(
  url: URL,
  options: ClientOptions,
  operation: Operation,
  timeoutMs: number,
): Promise<WebSocket | { readonly location: string }> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url, [V5, V4], options);
    const abandon = (): void => {
      clearTimeout(timer);
      socket.terminate();
    };
    const fail = (cause: unknown): void => {
      reject(new TransportError(operation, url.origin, cause));
      abandon();
    };
    const timer = setTimeout(() => fail(`timed out after ${formatDuration(timeoutMs)}`), timeoutMs);
    socket.on('error', fail);
    socket.once('open', () => {
      clearTimeout(timer);
      socket.pause();
      resolve(socket);
    });
    socket.once('unexpected-response', (_, response) => {
      locationOf(response, operation)
        .then((location) => resolve({ location }), reject)
        .finally(abandon);
    });
  });
}

/** Where a redirect points. Any other answer is thrown, in the server's own words. */
async function locationOf(response: IncomingMessage, operation: Operation): Promise<string> {
  const { statusCode = 0, headers } = response;
  if (REDIRECTS.has(statusCode) && headers.location) return headers.location;
  const text = await readText(response, MAX_REFUSAL_BYTES).catch(() => '');
  throw new ApiError(operation, statusCode, parseJson(text) ?? text.slice(0, 500));
}
