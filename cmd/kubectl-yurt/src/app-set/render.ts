import { NodePools, YurtAppSets } from '@yurt/apis';
import { ref } from '@yurt/kube';
import { RenderError, renderWorkload, selectPools, specProblem } from '@yurt/yurt-app-set';
import type { Argv } from 'yargs';
import { CliError } from '../errors.ts';
import { textOption } from '../flags.ts';
import { listView } from '../lists.ts';
import { outputOption, printData, remark, type OutputFormat } from '../output.ts';
import { withSession, type GlobalFlags, type Session } from '../session.ts';
import { parseTarget, readTarget, targetArgument } from '../target.ts';
import { currentNameOf, revisionsOf } from './sources.ts';

export function addRenderCommand(cli: Argv<GlobalFlags>): Argv<GlobalFlags> {
  return cli.command(
    'render <target..>',
    'Print the workload that a pool gets from a YurtAppSet',
    (render) =>
      render
        .positional('target', targetArgument('render'))
        .options({
          pool: { ...textOption('The NodePool'), demandOption: true },
          output: { ...outputOption, choices: ['yaml', 'json'] as const },
        })
        .example('$0 render yas/web --pool north', 'Show the template with the tweaks and patches for north'),
    (flags) => {
      const { name } = parseTarget('render', flags.target);
      if (!flags.pool) throw new CliError('--pool must not be empty');
      return withSession(flags, (session) => showWorkload(session, name, flags.pool, flags.output ?? 'yaml'));
    },
  );
}

async function showWorkload(session: Session, name: string, poolName: string, output: OutputFormat): Promise<void> {
  const set = await readTarget(session, YurtAppSets, name);
  const problem = specProblem(set);
  if (problem) throw new CliError(`yurtappset "${name}" is invalid: ${problem.field}: ${problem.message}`);
  const pool = await session.client.find(NodePools, ref(poolName));
  if (!pool) throw new CliError(`nodepool "${poolName}" does not exist`);
  const revision = currentNameOf(set, await listView(session.client, revisionsOf(set)));

  try {
    printData(renderWorkload({ set, pool, revision }), output);
  } catch (cause) {
    if (!(cause instanceof RenderError)) throw cause;
    throw new CliError(`yurtappset "${name}" gives pool "${poolName}" no workload: ${cause.message}`, { cause });
  }
  if (selectPools(set, [pool]).length === 0) {
    remark(`note: yurtappset "${name}" does not select pool "${poolName}"; this is what it would get`);
  }
}
