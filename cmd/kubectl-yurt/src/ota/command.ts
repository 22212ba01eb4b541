import type { Argv } from 'yargs';
import { dryRunOption, textOption } from '../flags.ts';
import { outputOption } from '../output.ts';
import { withSession, type GlobalFlags } from '../session.ts';
import { listOffers } from './list.ts';
import { parseSelection, requireExplicit } from './selection.ts';
import { updatePods } from './update.ts';

function selecting(command: Argv<GlobalFlags>) {
  return command.positional('target', { type: 'string', array: true, describe: 'ds/NAME, or names of pods' }).options({
    node: { type: 'string', array: true, nargs: 1, describe: 'Only on these nodes; repeat it or use commas' },
    'node-selector': textOption('Only on nodes with these labels'),
    selector: { ...textOption('Only pods with these labels'), alias: 'l' },
    'all-namespaces': { type: 'boolean', alias: 'A', describe: 'In every namespace' },
    output: outputOption,
  });
}

export function addOtaCommand(cli: Argv<GlobalFlags>): Argv<GlobalFlags> {
  return cli.command('ota', 'See and start over-the-air updates', (ota) =>
    ota
      .command('list [target..]', 'List the pods that take updates over the air', selecting, (flags) => {
        const selection = parseSelection(flags);
        return withSession(flags, (session) => listOffers(session, selection, flags.output));
      })
      .command(
        'update [target..]',
        "Start the updates on offer, in the place of the nodes' owners",
        (update) =>
          selecting(update)
            .options({ all: { type: 'boolean', describe: 'On every node, at once' }, 'dry-run': dryRunOption })
            .example('$0 ota update ds/agent --node shop-17', 'Update one node')
            .example('$0 ota update -A --node-selector site=lab', 'Update everything at one site'),
        (flags) => {
          const selection = parseSelection(flags);
          requireExplicit(selection, flags.all);
          return withSession(flags, (session) => updatePods(session, selection, flags));
        },
      )
      .demandCommand(1, 'name a command; see kubectl yurt ota --help'),
  );
}
