import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files, removed after the test. Its name has a space, as users' folders do. */
export function scratch(files: Record<string, string> = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'yurt hack-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) write(path.join(folder, name), text);
  return folder;
}

export function write(file, text) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o755 });
}

/** Starts a command in a process group of its own, which `interrupt` signals as a terminal would. */
export function start(command, args: string[] = [], options = {}) {
  const child = spawn(command, args, { detached: true, ...options });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
  });
  const interrupt = (signal = 'SIGINT') => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, signal);
    return done;
  };
  onTestFinished(async () => {
    await interrupt('SIGTERM');
  });
  return { pid: child.pid, output, done, interrupt };
}

export const run = (command, args: string[] = [], options = {}) => start(command, args, options).done;
