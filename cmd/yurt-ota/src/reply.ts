type Headers = Readonly<Record<string, string>>;

export interface Reply {
  readonly status: number;
  readonly body: string | readonly Buffer[];
  readonly headers?: Headers;
}

export function plain(status: number, body: string, headers?: Headers): Reply {
  return { status, body, headers: { 'Content-Type': 'text/plain; charset=utf-8', ...headers } };
}

/** YurtHub labels every success as JSON, even where the body is bare text, and its clients may rely on that. */
export function success(body: Reply['body']): Reply {
  return { status: 200, body, headers: { 'Content-Type': 'application/json' } };
}
