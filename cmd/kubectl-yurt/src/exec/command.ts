import type { Argv } from 'yargs';
import { CliError } from '../errors.ts';
import { textOption } from '../flags.ts';
import { remark } from '../output.ts';
import { withSession, type GlobalFlags, type Session } from '../session.ts';
import { parseTarget } from '../target.ts';
import { connect, type ExecRequest } from './connect.ts';
import { chooseContainer, findDaemonPod } from './daemon-pod.ts';
import { Relay } from './relay.ts';
import { withRawTerminal } from './terminal.ts';

const warn = (message: string): void => remark(`warning: ${message}`);

export function addExecCommand(cli: Argv<GlobalFlags>): Argv<GlobalFlags> {
  return cli.command(
    'exec <target..>',
    "Run a command in one node's daemon pod",
    (exec) =>
      exec
        .usage('$0 exec ds/NAME --node NODE [-it] [-c CONTAINER] -- COMMAND [ARG...]')
        .positional('target', { type: 'string', array: true, demandOption: true, describe: 'ds/NAME' })
        .options({
          node: { ...textOption('The node whose pod runs it'), demandOption: true },
          container: { ...textOption('The container to run it in'), alias: 'c' },
          stdin: { type: 'boolean', default: false, alias: 'i', describe: 'Pass standard input to the command' },
          tty: { type: 'boolean', default: false, alias: 't', describe: 'Give the command a terminal' },
        }),
    async (flags) => {
      const command = Array.isArray(flags['--']) ? flags['--'].map(String) : [];
      if (command.length === 0)
        throw new CliError('name the command after --, as in: exec ds/NAME --node NODE -- date');
      const { name } = parseTarget('exec', flags.target);
      const { stdin } = flags;
      const tty = flags.tty && stdin && process.stdin.isTTY === true;
      if (flags.tty && !tty) warn(`running without a terminal: ${stdin ? 'the input is not one' : '-t needs -i'}`);

      await withSession(flags, async (session) => {
        const pod = await findDaemonPod(session, name, flags.node);
        const container = chooseContainer(pod, flags.container);
        if (!flags.container && pod.spec?.containers.length !== 1) remark(`Defaulted container "${container}"`);
        const code = await runRemotely(session, { pod, container, command, stdin, tty });
        if (code !== 0) remark(`command terminated with exit code ${code}`);
        process.exitCode = code;
      });
    },
  );
}

async function runRemotely({ credentials }: Session, request: ExecRequest): Promise<number> {
  const socket = await connect(credentials, request);
  const stdin = request.stdin ? process.stdin : undefined;
  const relay = new Relay(socket, { stdin, stdout: process.stdout, stderr: process.stderr, warn });
  try {
    if (!request.tty) return await relay.run();
    return await withRawTerminal(
      (columns, rows) => relay.resize(columns, rows),
      () => relay.run(),
    );
  } finally {
    socket.terminate();
    stdin?.destroy();
  }
}
