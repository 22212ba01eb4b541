import { spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { ownGroup } from './cleanup.ts';
import { eventually } from './eventually.ts';

export interface ChildOptions {
  /** Added to this process's environment. Undefined removes a variable. */
  readonly env?: NodeJS.ProcessEnv;
  readonly cwd?: string;
  /** The whole of its standard input. */
  readonly input?: string;
  /** How many of the latest characters of output to keep. */
  readonly maxOutput?: number;
}

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

export interface Finished extends Exit {
  readonly stdout: string;
  readonly stderr: string;
}

/** A program that, with all that it starts, never outlives this process. */
export class Child {
  readonly name: string;
  readonly pid: number;
  /** Resolves once it has ended and all its output has been read. */
  readonly exited: Promise<Exit>;
  readonly #signal: (signal: NodeJS.Signals) => void;
  readonly #maxOutput: number;
  readonly #captured = { stdout: '', stderr: '', output: '' };
  #exit?: Exit;

  constructor(command: string, args: readonly string[], { env, cwd, input, maxOutput = 4_000_000 }: ChildOptions) {
    const environment = { ...process.env, ...env };
    const child = spawn(findExecutable(command, environment.PATH), args, { env: environment, cwd, detached: true });
    // A failure to start is thrown just below.
    child.on('error', () => undefined);
    if (child.pid === undefined) throw new Error(`${command} could not be started in ${cwd ?? process.cwd()}`);
    this.name = path.basename(command);
    this.pid = child.pid;
    this.#maxOutput = maxOutput;
    this.#signal = (signal) => child.kill(signal);
    child.once('exit', ownGroup(child.pid));
    this.exited = new Promise((resolve) =>
      child.once('close', (code, signal) => resolve((this.#exit = { code, signal }))),
    );

    // A program is free to exit without reading its input.
    child.stdin.on('error', () => undefined).end(input);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        for (const kept of [stream, 'output'] as const) {
          this.#captured[kept] += text;
          if (this.#captured[kept].length > 2 * maxOutput) this.#captured[kept] = this[kept];
        }
      });
    }
  }

  get stdout(): string {
    return this.#captured.stdout.slice(-this.#maxOutput);
  }

  get stderr(): string {
    return this.#captured.stderr.slice(-this.#maxOutput);
  }

  /** Both streams, in the order in which they came. */
  get output(): string {
    return this.#captured.output.slice(-this.#maxOutput);
  }

  get isRunning(): boolean {
    return this.#exit === undefined;
  }

  signal(signal: NodeJS.Signals): void {
    this.#signal(signal);
  }

  /** Sends SIGTERM, waking it if it is stopped, and SIGKILL if it is still there after `graceMs`. */
  async stop(graceMs = 10_000): Promise<Exit> {
    this.signal('SIGTERM');
    this.signal('SIGCONT');
    const timer = setTimeout(() => this.signal('SIGKILL'), graceMs);
    return this.exited.finally(() => clearTimeout(timer));
  }

  kill(): Promise<Exit> {
    this.signal('SIGKILL');
    return this.exited;
  }

  /** Gives the first whole line, past or future, that contains the text or matches the pattern. */
  waitForLine(pattern: string | RegExp, options?: { readonly timeoutMs?: number }): Promise<string> {
    const matches = (line: string): boolean =>
      typeof pattern === 'string' ? line.includes(pattern) : line.search(pattern) >= 0;
    return this.waitUntil(() => {
      const lines = [this.stdout, this.stderr].flatMap((text) =>
        text.split('\n').slice(0, this.isRunning ? -1 : undefined),
      );
      const line = lines.find(matches);
      if (line === undefined) throw new Error(`no line matches ${String(pattern)}`);
      return line;
    }, options);
  }

  /** Like `eventually`, but gives up as soon as the program ends, and shows its last output. */
  async waitUntil<T>(check: () => T | Promise<T>, options?: { readonly timeoutMs?: number }): Promise<T> {
    try {
      return await eventually(check, { ...options, giveUp: () => !this.isRunning });
    } catch (cause) {
      const state = this.#exit ? `ended with ${this.#exit.signal ?? `code ${this.#exit.code}`}` : 'is still running';
      const problem = cause instanceof Error ? cause.message : String(cause);
      throw new Error(`${this.name} ${state}: ${problem}\n${this.output.slice(-4000)}`, { cause });
    }
  }
}

/** `command` is a path, or a name to find on PATH. */
export function startChild(command: string, args: readonly string[] = [], options: ChildOptions = {}): Child {
  return new Child(command, args, options);
}

/** Runs a program to its end, whatever its exit code. */
export async function run(
  command: string,
  args: readonly string[] = [],
  { timeoutMs = 100_000, ...options }: ChildOptions & { readonly timeoutMs?: number } = {},
): Promise<Finished> {
  const child = startChild(command, args, options);
  const timer = setTimeout(() => child.signal('SIGKILL'), timeoutMs);
  const exit = await child.exited;
  clearTimeout(timer);
  return { ...exit, stdout: child.stdout, stderr: child.stderr };
}

export function findExecutable(command: string, searchPath = process.env.PATH ?? ''): string {
  const isPath = command.includes('/');
  const folders = isPath ? ['.'] : searchPath.split(path.delimiter).filter(Boolean);
  const found = folders.map((folder) => path.resolve(folder, command)).find(isExecutable);
  if (found) return found;
  throw new Error(
    isPath ? `${command} is not an executable file` : `${command} is not on PATH: run this through hack/env`,
  );
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
