import { messageOf, Pods } from '@yurt/kube';
import type { Cluster } from './cluster.ts';

const tail = (text: string, lines: number): string =>
  text
    .trimEnd()
    .split('\n')
    .slice(-lines)
    .map((line) => line.slice(0, 400))
    .join('\n');

/** What to read after a failure: the state of the pods, the latest events, and the end of every log. */
export async function diagnose({ plane, daemons }: Cluster): Promise<string> {
  const pods = await plane.client.list(Pods).catch(() => []);
  const commands = [
    ['get', 'nodes,pods,jobs,endpointslices', '--all-namespaces', '--output=wide'],
    ['events', '--all-namespaces'],
    ...pods.map(({ metadata }) => ['logs', `--namespace=${metadata.namespace}`, metadata.name, '--all-containers']),
  ];
  const sections = [plane.apiServer.process, ...daemons].map(
    ({ name, isRunning, output }) => `--- ${name}${isRunning ? '' : ', which has ended'}\n${tail(output, 10)}`,
  );
  for (const args of commands) {
    const output = await plane.kubectl([...args, '--request-timeout=10s']).catch(messageOf);
    sections.push(`--- kubectl ${args.join(' ')}\n${tail(output, 30)}`);
  }
  return sections.join('\n\n');
}
