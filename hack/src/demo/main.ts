import { constants } from 'node:os';
import { parseArgs } from 'node:util';
import { messageOf } from '@yurt/kube';
import type { Act, Encore } from './act.ts';
import { autonomy } from './acts/autonomy.ts';
import { halt } from './acts/halt.ts';
import { ota } from './acts/ota.ts';
import { rollout } from './acts/rollout.ts';
import { Screen } from './screen.ts';
import { setStage, type Stage } from './stage.ts';

const ACTS: readonly Act[] = [rollout, halt, autonomy, ota];

const USAGE = `Usage: hack/demo [--keep]

Shows the built manager at work on a throw-away real control plane with simulated nodes.

  --keep  Leave the cluster up until Ctrl-C, and print its kubeconfig and the address of a device's update page`;

const screen = new Screen(process.stdout);

// The harness ends its processes and removes its files when this process exits, so exiting is all the clean-up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
process.stdout.on('error', () => process.exit(128 + constants.signals.SIGPIPE));

try {
  await main();
  process.exit(0);
} catch (error) {
  screen.freeze();
  console.error(`hack/demo: ${messageOf(error)}`);
  process.exit(1);
}

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { keep: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } } });
  if (values.help) return screen.say(USAGE);

  const stage = await setStage(screen);
  const encores: Encore[] = [];
  for (const act of ACTS) {
    screen.heading(act.title);
    const encore = await act.play(stage, screen);
    if (encore) encores.push(encore);
    screen.freeze();
  }
  screen.heading(`Done in ${Math.round(process.uptime())} s.`);
  if (values.keep) await keep(stage, encores);
  else screen.say('Run hack/demo --keep to try the cluster yourself with kubectl.');
}

async function keep({ plane, manager }: Stage, encores: readonly Encore[]): Promise<never> {
  for (const encore of encores) await encore();
  const commands = [`export KUBECONFIG=${quote(plane.kubeconfig)}`, ...ACTS.flatMap((act) => act.thingsToTry)];
  screen.say('The cluster stays up until you press Ctrl-C.');
  screen.say('Try this in another terminal; if you have no kubectl, run hack/env bash first.\n');
  screen.say(commands.map((command) => `  ${command}`).join('\n'));
  await manager.exited;
  throw new Error(`the manager has stopped:\n${manager.output.slice(-4000)}`);
}

function quote(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
