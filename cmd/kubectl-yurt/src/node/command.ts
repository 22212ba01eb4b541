import { NodeRegistry } from '@yurt/node-registry';
import type { Argv } from 'yargs';
import { CliError } from '../errors.ts';
import { textOption } from '../flags.ts';
import { outputOption } from '../output.ts';
import { withSession, type GlobalFlags } from '../session.ts';
import { createNode, deleteNodes, getNode, listNodes, locateNode, parseLabels, setAutonomy } from './actions.ts';

const NAME = { type: 'string', demandOption: true, describe: 'The name of the node' } as const;

function withRegistry(flags: GlobalFlags, work: (registry: NodeRegistry) => Promise<void>): Promise<void> {
  return withSession(flags, ({ client }) => work(new NodeRegistry(client)));
}

export function addNodeCommand(cli: Argv<GlobalFlags>): Argv<GlobalFlags> {
  return cli.command(['node', 'nodes'], 'Register, inspect and remove nodes', (node) =>
    node
      .command(
        'create [name]',
        'Register a device ahead of its arrival',
        (create) =>
          // The registry reports a missing name in plainer words than the parser would.
          create.positional('name', { ...NAME, demandOption: false }).options({
            pool: textOption('The NodePool that it joins'),
            labels: {
              type: 'string',
              requiresArg: true,
              alias: ['l', 'label'],
              describe: 'Its labels, as in KEY=VALUE,KEY=VALUE',
            },
            edge: { type: 'boolean', defaultDescription: 'true', describe: 'Label it as an edge node' },
            autonomy: textOption('How long its pods outlive an outage, such as 72h; 0 for no limit'),
            output: outputOption,
          }),
        (flags) => {
          const { name = '', pool, edge, autonomy, output } = flags;
          const labels = parseLabels([flags.labels ?? []].flat());
          const registration = { name, pool, labels, edge, autonomy: autonomy === 'off' ? undefined : autonomy };
          return withRegistry(flags, (registry) => createNode(registry, registration, output));
        },
      )
      .command(
        'get <name>',
        'Show one node',
        (get) => get.positional('name', NAME).options({ output: outputOption }),
        (flags) => withRegistry(flags, (registry) => getNode(registry, flags.name, flags.output)),
      )
      .command(
        'list',
        'Show readiness, last heartbeat, pool and autonomy',
        (list) =>
          list.options({
            selector: { ...textOption('A label selector'), alias: 'l' },
            'field-selector': textOption('A field selector, such as spec.unschedulable=true'),
            output: outputOption,
          }),
        (flags) => {
          const selectors = { labelSelector: flags.selector, fieldSelector: flags.fieldSelector };
          return withRegistry(flags, (registry) => listNodes(registry, selectors, flags.output));
        },
      )
      .command(
        'delete <names..>',
        'Remove nodes from the cluster',
        (remove) => remove.positional('names', { ...NAME, array: true, describe: 'The names of the nodes' }),
        (flags) => withRegistry(flags, (registry) => deleteNodes(registry, flags.names)),
      )
      .command(
        'location <name>',
        "Print the URL of a node's kubelet",
        (location) =>
          location
            .positional('name', NAME)
            .options({ force: { type: 'boolean', default: false, describe: 'Even if the node is not Ready' } }),
        (flags) => withRegistry(flags, (registry) => locateNode(registry, flags.name, flags.force)),
      )
      .command(
        'autonomy <name> <duration>',
        "Set how long a node's pods outlive an outage",
        (autonomy) =>
          autonomy
            .positional('name', NAME)
            .positional('duration', { ...NAME, describe: 'Such as 72h or 1h30m; 0 for no limit; or off' }),
        (flags) => withRegistry(flags, (registry) => setAutonomy(registry, flags.name, flags.duration)),
      )
      // Left to itself, the parser would suggest `create`.
      .command(
        'update [words..]',
        false,
        (update) => update.strict(false),
        () => {
          throw new CliError('there is no update verb: use `node autonomy`, `kubectl label` or `kubectl annotate`');
        },
      )
      .demandCommand(1, 'name a command; see kubectl yurt node --help'),
  );
}
