import type { Argv } from 'yargs';
import { textOption } from '../flags.ts';
import { outputOption } from '../output.ts';
import { withSession, type GlobalFlags } from '../session.ts';
import { describePool, listPools } from './actions.ts';

export function addPoolCommand(cli: Argv<GlobalFlags>): Argv<GlobalFlags> {
  return cli.command(['pool', 'pools'], 'Inspect NodePools', (pool) =>
    pool
      .command(
        'list',
        "Show each pool's readiness, autonomy and hub leaders",
        (list) => list.options({ selector: { ...textOption('A label selector'), alias: 'l' }, output: outputOption }),
        (flags) => withSession(flags, ({ client }) => listPools(client, flags.selector, flags.output)),
      )
      .command(
        'describe <name>',
        'Show one pool and its members',
        (describe) =>
          describe
            .positional('name', { type: 'string', demandOption: true, describe: 'The name of the pool' })
            .options({ output: outputOption }),
        (flags) => withSession(flags, ({ client }) => describePool(client, flags.name, flags.output)),
      )
      .demandCommand(1, 'name a command; see kubectl yurt pool --help'),
  );
}
