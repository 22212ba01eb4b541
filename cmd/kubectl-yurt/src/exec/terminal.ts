import { spawnSync } from 'node:child_process';

const FATAL_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;

/** Hands every key to the remote terminal and reports the window's size, for as long as `work` takes. */
export async function withRawTerminal<T>(
  onSize: (columns: number, rows: number) => void,
  work: () => Promise<T>,
): Promise<T> {
  const { stdin } = process;
  const screen = [process.stdout, process.stderr].find((stream) => stream.isTTY);
  const reportSize = (): void => screen && onSize(screen.columns, screen.rows);
  const restore = (): void => {
    for (const signal of FATAL_SIGNALS) process.off(signal, die);
    screen?.off('resize', reportSize);
    // This fails on a terminal that has hung up, where there is nothing left to restore.
    stdin.once('error', () => undefined).setRawMode(false);
  };
  const die = (signal: NodeJS.Signals): void => {
    restore();
    process.kill(process.pid, signal);
  };

  for (const signal of FATAL_SIGNALS) process.on(signal, die);
  try {
    stdin.setRawMode(true);
    // Node's raw mode still adds a carriage return to each line feed, which garbles full-screen programs.
    // Leaving raw mode undoes this too.
    spawnSync('stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
    screen?.on('resize', reportSize);
    reportSize();
    return await work();
  } finally {
    restore();
  }
}
