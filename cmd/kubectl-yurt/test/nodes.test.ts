import { fileURLToPath } from 'node:url';
import { NodePools } from '@yurt/apis';
import { DaemonSets, Leases, mergePatch, Nodes, Pods, ref, strategicPatch, toMicroTime, toTime } from '@yurt/kube';
import { NodeExistsError, NodeNotFoundError, NodeNotHealthyError, NodeRegistry } from '@yurt/node-registry';
import { daemonSet, eventually, grantRights, installCrds, node, pod, run, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { echo, finish, send, startExecServer } from './exec-server.ts';

const PLUGIN = fileURLToPath(new URL('../../../dist/bin/kubectl-yurt', import.meta.url));
const EDGE = 'openyurt.io/is-edge-worker';
const POOL = 'apps.openyurt.io/nodepool';
const DURATION = 'node.openyurt.io/autonomy-duration';
const LEGACY = { 'node.beta.openyurt.io/autonomy': 'true', 'apps.openyurt.io/binding': 'true' };
const HOUR = 3_600_000;

let plane, client, registry;

beforeAll(async () => {
  // With the gate off, WebSockets go through to the kubelet as they are, so the stand-in needs no SPDY.
  plane = await startControlPlane({ apiServerArgs: ['--feature-gates=TranslateStreamCloseWebsocketRequests=false'] });
  ({ client } = plane);
  registry = new NodeRegistry(client);
});
afterAll(() => plane?.stop());

const yurt = (line, { kubeconfig = plane.kubeconfig, input } = {}) =>
  run(PLUGIN, line.split(' '), { env: { KUBECONFIG: kubeconfig }, input });
const failure = (text) => ({ code: 1, stdout: '', stderr: expect.stringContaining(text) });
const cells = (table) =>
  table
    .trimEnd()
    .split('\n')
    .map((line) => line.split(/ {3,}/));
const ready = (status, fields) => ({ conditions: [{ type: 'Ready', status, ...fields }] });
const addNode = (fields) => client.create(Nodes, node(fields));

async function userWith(user, rights) {
  await grantRights(plane, user, rights);
  const kubeconfig = await plane.kubeconfigFor({ user });
  const [{ verbs, resource }] = rights;
  await eventually(() => plane.kubectl(['auth', 'can-i', verbs[0], resource, `--as=${user}`]));
  return { kubeconfig };
}

describe('the registry', () => {
  it('gives the stored object, and keeps it when the name is registered again', async () => {
    const created = await registry.create({ name: 'lib-1', pool: 'north' });
    await expect(registry.create({ name: 'lib-1', pool: 'south' })).rejects.toThrow(NodeExistsError);
    expect(await registry.get('lib-1')).toEqual(created);
    await expect(registry.location('lib-1')).rejects.toThrow(NodeNotHealthyError);
  });

  it.each(['get', 'delete', 'location', 'setAutonomy'])('%s names a missing node', async (verb) => {
    const attempt = registry[verb]('ghost', verb === 'setAutonomy' ? '1h' : undefined);
    await expect(attempt).rejects.toThrow(NodeNotFoundError);
    await expect(attempt).rejects.toMatchObject({ nodeName: 'ghost', message: 'node "ghost" does not exist' });
  });
});

describe('node', () => {
  it('create registers a device, and get prints what was stored', async () => {
    const created = await yurt('node create 007 --pool north -l a=1,b= -l c=3 --autonomy 72h -o json');
    const stored = await client.get(Nodes, ref('007'));
    expect(JSON.parse(created.stdout)).toEqual(stored);
    expect(stored.metadata.labels).toEqual({ a: '1', b: '', c: '3', [POOL]: 'north', [EDGE]: 'true' });
    expect(stored.metadata.annotations).toEqual({ [DURATION]: '72h' });
    expect(JSON.parse((await yurt('node get 007 -o json')).stdout)).toEqual(stored);
    expect(cells((await yurt('node get 007')).stdout)[1].slice(0, 5)).toEqual([
      '007',
      'Unknown',
      'never',
      'north',
      '72h',
    ]);
  });

  it.each([
    ['node create', 'a node needs a name'],
    ['node create Bad_Name', 'RFC 1123'],
    ['node create refused -l floor', 'KEY=VALUE'],
    ['node create refused -l a=1,a=2', 'two values'],
    ['node create refused --autonomy 1d', '"1d" is not a duration'],
    ['node autonomy refused 300', '"300" is not a duration'],
    ['node get ghost', 'node "ghost" does not exist'],
    ['node update ghost -l a=1', 'there is no update verb'],
    ['node list -l a=(', 'unable to parse'],
  ])('refuses `%s`', async (line, message) => {
    expect(await yurt(line)).toMatchObject(failure(message));
    expect(await client.find(Nodes, ref('refused'))).toBeUndefined();
  });

  it('list shows the heartbeat of the Lease, else of the condition, also to who may not read Leases', async () => {
    const labels = { site: 'list' };
    const lastHeartbeatTime = toTime(Date.now() - 9.5 * HOUR);
    const never = ready('Unknown', { lastHeartbeatTime, reason: 'NodeStatusNeverUpdated' });
    await addNode({
      name: 'a',
      labels: { ...labels, [POOL]: 'north' },
      annotations: LEGACY,
      status: ready('True', { lastHeartbeatTime }),
    });
    await addNode({ name: 'b', labels, spec: { unschedulable: true }, status: ready('False', { lastHeartbeatTime }) });
    await addNode({ name: 'c', labels, annotations: { [DURATION]: '1d' }, status: never });
    const spec = { renewTime: toMicroTime(Date.now() - 3.5 * HOUR) };
    await eventually(() => client.create(Leases, { ...ref('a', 'kube-node-lease'), spec }));

    expect(cells((await yurt('node list -l site=list')).stdout).map((row) => row.slice(0, 5))).toEqual([
      ['NAME', 'STATUS', 'HEARTBEAT', 'POOL', 'AUTONOMY'],
      ['a', 'Ready', '3h ago', 'north', 'unlimited'],
      ['b', 'NotReady,SchedulingDisabled', '9h ago', '<none>', 'off'],
      ['c', 'NotReady', 'never', '<none>', 'invalid(1d)'],
    ]);
    expect((await yurt('node get a')).stdout).toContain('3h ago');
    const cordoned = await yurt('node list --field-selector spec.unschedulable=true -o json');
    expect(JSON.parse(cordoned.stdout)).toMatchObject({ kind: 'List', items: [{ metadata: { name: 'b' } }] });
    expect(await yurt('node list -l site=none')).toMatchObject({ code: 0, stdout: '', stderr: 'No nodes found\n' });

    const viewer = await userWith('viewer', [{ group: '', resource: 'nodes', verbs: ['list'] }]);
    const limited = await yurt('node list -l site=list', viewer);
    expect(limited).toMatchObject({ code: 0, stderr: expect.stringContaining('may not list Leases') });
    expect(cells(limited.stdout)[1].slice(0, 3)).toEqual(['a', 'Ready', '9h ago']);
  });

  it('delete goes on past a missing node', async () => {
    await addNode({ name: 'old' });
    expect(await yurt('node delete ghost old')).toMatchObject({
      ...failure('does not exist'),
      stdout: 'node/old deleted\n',
    });
    expect(await client.find(Nodes, ref('old'))).toBeUndefined();
  });

  it('location needs a Ready node or --force', async () => {
    const addresses = [{ type: 'InternalIP', address: 'fd00::7' }];
    await addNode({
      name: 'up',
      status: { ...ready('True'), addresses, daemonEndpoints: { kubeletEndpoint: { Port: 1234 } } },
    });
    await addNode({ name: 'down', status: ready('Unknown') });
    expect((await yurt('node location up')).stdout).toBe('https://[fd00::7]:1234\n');
    expect(await yurt('node location down')).toMatchObject(failure('node "down" is not healthy'));
    expect((await yurt('node location --force down')).stdout).toBe('https://down:10250\n');
  });

  it.each([
    ['90m', '1h30m', { [DURATION]: '90m' }],
    ['0', 'unlimited', { [DURATION]: '0' }],
    ['off', 'off', {}],
  ])('autonomy %s replaces the deprecated annotations', async (duration, shown, annotations) => {
    const name = `auto-${duration}`;
    await addNode({ name, labels: { [EDGE]: 'true' }, annotations: { ...LEGACY, [DURATION]: '1h', note: 'kept' } });
    const stdout = `node/${name} autonomy: ${shown}\n`;
    expect(await yurt(`node autonomy ${name} ${duration}`)).toMatchObject({ code: 0, stdout, stderr: '' });
    expect((await registry.get(name)).metadata.annotations).toEqual({ ...annotations, note: 'kept' });
  });

  it('autonomy warns of a node without the edge label', async () => {
    expect(await yurt('node create cloud --no-edge')).toMatchObject({ stdout: 'node/cloud created\n', stderr: '' });
    expect(await yurt('node autonomy cloud 1h')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`lacks the label ${EDGE}`),
    });
  });
});

describe('exec', () => {
  let kubelet;

  beforeAll(async () => {
    const tls = await plane.authority.issue({ commonName: 'kubelet', hosts: ['127.0.0.1'] });
    const session = (socket, { pathname, searchParams }) => {
      const command = searchParams.getAll('command');
      if (command[0] === 'cat') return echo(socket, 42);
      if (command[0] === 'drop') return socket.terminate();
      send(socket, 1, `${pathname} ${command.join('|')}`);
      finish(socket);
    };
    kubelet = await startExecServer({ tls, session });
    const addresses = [{ type: 'InternalIP', address: '127.0.0.1' }];
    const endpoint = { addresses, daemonEndpoints: { kubeletEndpoint: { Port: kubelet.port } } };
    for (const name of ['till', 'empty', 'starting'])
      await addNode({ name, status: { ...ready('True'), ...endpoint } });
    await addNode({ name: 'silent', status: { ...ready('Unknown'), ...endpoint } });

    const { metadata } = await client.create(DaemonSets, daemonSet({ name: 'agent', namespace: 'default' }));
    const owners = [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'agent', uid: metadata.uid, controller: true }];
    const spec = { containers: ['side', 'main', 'broken'].map((name) => ({ name, image: 'app:v1' })) };
    const annotations = { 'kubectl.kubernetes.io/default-container': 'main' };
    const containerStatuses = [{ name: 'broken', state: { waiting: { reason: 'CrashLoopBackOff' } } }];
    for (const [name, nodeName, phase, ownerReferences] of [
      ['agent-leaving', 'till', 'Running', owners],
      ['agent-till', 'till', 'Running', owners],
      ['agent-silent', 'silent', 'Running', owners],
      ['agent-starting', 'starting', 'Pending', owners],
      ['lookalike', 'empty', 'Running', []],
    ]) {
      const fields = { name, namespace: 'default', labels: { app: 'agent' }, annotations, ownerReferences };
      const created = await client.create(Pods, pod({ ...fields, nodeName, spec }));
      await client.patch(Pods, created, strategicPatch({ status: { phase, containerStatuses } }), {
        subresource: 'status',
      });
    }
    await client.delete(Pods, ref('agent-leaving', 'default'));
  });
  afterAll(() => kubelet?.stop());

  it("reaches the default container of the node's pod, with the command as typed", async () => {
    expect(await yurt('exec ds/agent --node till -- ls -n 007 1e3 --help -- "x"')).toMatchObject({
      code: 0,
      stdout: '/exec/default/agent-till/main ls|-n|007|1e3|--help|--|"x"',
      stderr: 'Defaulted container "main"\n',
    });
  });

  it('passes input and the exit code, and does without a terminal in a pipe', async () => {
    const input = 'é line\n'.repeat(100_000);
    const { code, stdout, stderr } = await yurt('exec -it ds/agent --node till -c side -- cat', { input });
    expect([code, stdout === input]).toEqual([42, true]);
    expect(stderr).toMatch(/^warning: running without a terminal.*\ncommand terminated with exit code 42\n$/);
  });

  it.each([
    ['ds/agent --node till', 'name the command after --'],
    ['deploy/agent --node till -- date', 'expected a DaemonSet'],
    ['ds/ghost --node till -- date', 'DaemonSet "ghost" does not exist'],
    ['ds/agent --node ghost -- date', 'node "ghost" does not exist'],
    ['ds/agent --node silent -- date', 'node "silent" is offline'],
    ['ds/agent --node empty -- date', 'has no running pod on node "empty"'],
    ['ds/agent --node starting -- date', 'agent-starting is Pending'],
    ['ds/agent --node till -c other -- date', 'it has side, main, broken'],
    ['ds/agent --node till -c broken -- date', 'is not running: CrashLoopBackOff'],
    ['ds/agent --node till -- drop', 'the connection was lost'],
  ])('explains the failure of `%s`', async (line, message) => {
    expect(await yurt(`exec ${line}`)).toMatchObject(failure(message));
  });

  it("needs no right to nodes, and gives the API server's refusal", async () => {
    const reader = await userWith('reader', [
      { group: 'apps', resource: 'daemonsets', verbs: ['get'] },
      { group: '', resource: 'pods', verbs: ['list'] },
    ]);
    expect(await yurt('exec ds/agent --node till -- date', reader)).toMatchObject(failure('resource "pods/exec"'));
  });
});

it.each(['pool list', 'pool describe harbour'])('`%s` says that the CRD is missing', async (line) => {
  expect(await yurt(line)).toMatchObject(failure('does not serve NodePools'));
});

describe.concurrent('pool', () => {
  beforeAll(async () => {
    await installCrds(plane);
    const spec = {
      type: 'Edge',
      enableLeaderElection: true,
      leaderReplicas: 2,
      labels: { a: '1', b: '2' },
      annotations: { note: '\u001B[2J' },
      taints: [{ key: 'salt', effect: 'NoSchedule' }],
    };
    const pool = await client.create(NodePools, { metadata: { name: 'harbour', labels: { coast: 'yes' } }, spec });
    const status = { leaderEndpoints: [{ nodeName: 'quay-1', address: '127.0.0.1' }] };
    await client.patch(NodePools, pool, mergePatch({ status }), { subresource: 'status' });
    await client.create(NodePools, { metadata: { name: 'idle' } });
    const labels = { [POOL]: 'harbour' };
    await addNode({ name: 'quay-1', labels, annotations: { [DURATION]: '72h' }, status: ready('True') });
    await addNode({ name: 'quay-2', labels, status: ready('Unknown') });
  });

  it('list counts the members by their labels', async () => {
    const age = expect.stringMatching(/^\d+[sm]$/);
    expect(cells((await yurt('pool list -o wide')).stdout)).toEqual([
      ['NAME', 'TYPE', 'READY', 'AUTONOMOUS', 'LEADERS', 'AGE', 'HOST-NETWORK', 'LEADER-NODES'],
      ['harbour', 'Edge', '1/2', '1/2', '1/2', age, 'false', 'quay-1'],
      ['idle', '<none>', '0/0', '0/0', 'off', age, 'false', '<none>'],
    ]);
  });

  it('list selects, and prints what is stored', async () => {
    const { items } = JSON.parse((await yurt('pool list -l coast -o json')).stdout);
    expect(items).toEqual([await client.get(NodePools, ref('harbour'))]);
    expect(await yurt('pool list -l inland')).toMatchObject({ code: 0, stdout: '', stderr: 'No pools found\n' });
  });

  it('describe shows the settings and each member, and keeps text from steering the terminal', async () => {
    const [facts, table] = (await yurt('pool describe harbour')).stdout.split('\n\n');
    expect(facts).toMatch(/^Leaders: +quay-1 \(127.0.0.1\)\nMember labels: +a=1\n +b=2\n.* note=\\x1b\[2J$/m);
    expect(facts).toMatch(/^Member taints: +salt:NoSchedule$/m);
    expect(cells(table).map(([name, status, , leader, autonomy]) => [name, status, leader, autonomy])).toEqual([
      ['NAME', 'STATUS', 'LEADER', 'AUTONOMY'],
      ['quay-1', 'Ready', 'true', '72h'],
      ['quay-2', 'NotReady', 'false', 'off'],
    ]);
  });

  it('describe gives scripts the pool and its members', async () => {
    expect(JSON.parse((await yurt('pool describe harbour -o json')).stdout)).toEqual({
      pool: await client.get(NodePools, ref('harbour')),
      members: [
        { name: 'quay-1', ready: true, leader: true, autonomy: '72h' },
        { name: 'quay-2', ready: false, leader: false, autonomy: 'off' },
      ],
    });
  });

  it.each([
    ['ghost', 'NodePool "ghost" does not exist'],
    ['a,b', 'the name of a pool must be'],
  ])('describe explains why there is no pool %s', async (name, message) => {
    expect(await yurt(`pool describe ${name}`)).toMatchObject(failure(message));
  });

  it.each(['pool describe', 'node create x --pool'])('completes pools after `%s`', async (line) => {
    expect((await yurt(`__complete ${line} ha`)).stdout).toBe('harbour\n:4\n');
  });
});
