// A process of its own. Each input line lists what its parent owns; the input ends when the parent does, however it dies.
import { createInterface } from 'node:readline';
import { sweep, type Leftovers } from './leftovers.ts';

let latest: Leftovers = { groups: [], dirs: [] };
for await (const line of createInterface({ input: process.stdin })) {
  try {
    latest = JSON.parse(line) as Leftovers;
  } catch {
    // The parent died in the middle of a line, so the one before it stands.
  }
}
sweep(latest);
