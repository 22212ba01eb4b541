import { isNodeReady, isPodReady } from '@yurt/apis';
import { compareNames, isTerminating, type Node, type Pod } from '@yurt/kube';
import type { Board, Cell } from './screen.ts';

/** One node, and what a DaemonSet runs on it. */
export interface Site {
  readonly name: string;
  readonly online: boolean;
  readonly state: 'running' | 'starting' | 'stopping' | 'absent';
  readonly version?: string;
  readonly podUid?: string;
}

export function surveySites(nodes: readonly Node[], pods: readonly Pod[]): Site[] {
  return nodes
    .map((node): Site => {
      const { name } = node.metadata;
      const here = pods.filter((pod) => pod.spec?.nodeName === name);
      const pod = here.find((it) => !isTerminating(it)) ?? here[0];
      const version = pod?.spec?.containers[0]?.image?.split(':').at(-1);
      return { name, online: isNodeReady(node), state: stateOf(pod), version, podUid: pod?.metadata.uid };
    })
    .toSorted((a, b) => compareNames(a.name, b.name));
}

function stateOf(pod: Pod | undefined): Site['state'] {
  if (!pod) return 'absent';
  if (isTerminating(pod)) return 'stopping';
  return isPodReady(pod) ? 'running' : 'starting';
}

export function isServing(site: Site, version: string): boolean {
  return site.online && site.state === 'running' && site.version === version;
}

export function daemonBoard(sites: readonly Site[], release: string): Board {
  const updated = sites.filter((site) => isServing(site, release)).length;
  const offline = sites.filter((site) => !site.online).length;
  return {
    columns: [
      { title: 'NODE', width: 11 },
      { title: 'LINK', width: 12 },
      { title: 'VERSION', width: 10 },
      { title: 'POD', width: 0 },
    ],
    rows: sites.map((site) => [
      { text: site.name },
      site.online ? { text: '● online', tone: 'green' } : { text: '○ offline', tone: 'red' },
      { text: site.version ?? '-', tone: site.version === release ? 'green' : 'blue' },
      podCell(site),
    ]),
    footer: [
      { text: '██'.repeat(updated), tone: 'green' },
      { text: '░░'.repeat(sites.length - updated), tone: 'dim' },
      { text: `  ${updated}/${sites.length} running ${release}` },
      { text: offline > 0 ? `, ${offline} offline` : '', tone: 'red' },
    ],
  };
}

function podCell({ online, state }: Site): Cell {
  if (!online && state !== 'stopping') return { text: 'out of reach', tone: 'dim' };
  return { text: state, tone: state === 'running' ? undefined : 'yellow' };
}
