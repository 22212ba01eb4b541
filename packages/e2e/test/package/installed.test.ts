import { X509Certificate } from 'node:crypto';
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { UPDATE_STRATEGY_ANNOTATION } from '@yurt/apis';
import { conditionOf, DaemonSets, Pods, ref, Secrets, strategicPatch } from '@yurt/kube';
import {
  daemonSet,
  eventually,
  findExecutable,
  nodeNames,
  pod,
  run,
  startControlPlane,
  startFleet,
  tempDir,
} from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startManager } from '../../src/manager.ts';

const ROOT = path.resolve(import.meta.dirname, '../../../..');
const { version } = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8'));
const INSTALL_TIMEOUT_MS = 300_000;

const hostNode = process.env.YURT_HOST_NODE;
if (!hostNode) throw new Error('this machine has no Node of its own: set YURT_HOST_NODE to one of 20.19 or later');
const NODES = { "the machine's own Node": hostNode, 'the pinned Node': process.execPath };

const scratch = tempDir('yurt package');
const prefixOf = (route) => `${scratch.path}/from-${route}`;
let commit;

/** A user's shell: nothing left by the pnpm that runs these tests, and this Node and its npm first on PATH. */
function shellWith(node, ...folders) {
  const fromPnpm = Object.keys(process.env).filter((key) => /^(npm_(?!config_)|pnpm_|NODE_PATH$)/i.test(key));
  const outside = process.env.PATH!.split(':').filter((folder) => folder.startsWith('/') && !folder.startsWith(ROOT));
  return {
    ...Object.fromEntries(fromPnpm.map((key) => [key, undefined])),
    PATH: [...folders, path.dirname(node), ...outside].join(':'),
  };
}

async function succeed(command, args, options = {}) {
  const { code, stdout, stderr } = await run(command, args, {
    cwd: scratch.path,
    timeoutMs: INSTALL_TIMEOUT_MS,
    ...options,
  });
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${code}:\n${stdout}${stderr}`);
  return stdout.trim();
}

/** The working tree as a fresh checkout, so that uncommitted changes are tested and the real one is left alone. */
async function snapshot(cwd) {
  const files = await succeed('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of files.split('\0')) {
    if (file && existsSync(`${ROOT}/${file}`)) cpSync(`${ROOT}/${file}`, `${cwd}/${file}`);
  }
  const env = { GIT_CONFIG_GLOBAL: '/dev/null' };
  const git = (...args) => succeed('git', args, { cwd, env });
  await git('init');
  await git('add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--message=Snapshot');
  return git('rev-parse', 'HEAD');
}

function install(route, node, source) {
  mkdirSync(`${prefixOf(route)}/lib`, { recursive: true });
  const args = ['install', '--global', `--prefix=${prefixOf(route)}`, '--no-audit', source];
  return succeed('npm', args, { env: shellWith(node) });
}

beforeAll(async () => {
  const checkout = `${scratch.path}/checkout`;
  commit = await snapshot(checkout);
  await install('git', hostNode, `git+file://${checkout}`);
  await succeed('npm', ['pack'], { cwd: checkout, env: shellWith(process.execPath) });
  await install('archive', process.execPath, `${checkout}/yurt-manager-${version}.tgz`);
  rmSync(checkout, { recursive: true });
}, 3 * INSTALL_TIMEOUT_MS);
afterAll(() => scratch.remove());

describe.each(['git', 'archive'])('installed from %s', (route) => {
  const folder = `${prefixOf(route)}/lib/node_modules/yurt-manager`;

  it('holds the executables and their licences, and no dependency', () => {
    expect(globSync('**/*', { cwd: folder }).toSorted()).toEqual([
      'LICENSE',
      'README.md',
      'dist',
      'dist/THIRD-PARTY-NOTICES.txt',
      'dist/bin',
      'dist/bin/kubectl-yurt',
      'dist/bin/yurt-manager',
      'dist/bin/yurt-ota',
      'package.json',
    ]);
    const notices = readFileSync(`${folder}/dist/THIRD-PARTY-NOTICES.txt`, 'utf8');
    expect(notices).toMatch(/^@kubernetes\/client-node \S+ \(Apache-2.0\)\n=+\n\s+Apache License/m);
  });

  it.each(Object.entries(NODES))('gives working commands on %s', async (_, node) => {
    const env = shellWith(node, `${prefixOf(route)}/bin`);
    const nodeVersion = await succeed(node, ['--version']);
    for (const program of ['yurt-manager', 'yurt-ota']) {
      const line = await succeed(program, ['--version'], { env });
      expect(line).toContain(`${program} version: v${version} (commit ${commit},`);
      expect(line).toContain(`Node.js ${nodeVersion}`);
    }
    const kubectl = findExecutable('kubectl');
    expect(await succeed(kubectl, ['yurt', '--version'], { env })).toBe(`v${version}`);
    expect(await succeed(kubectl, ['__complete', 'yurt', 'roll'], { env })).toMatch(/^rollout\b/);
  });
});

it("makes its certificates, answers webhooks and rolls out a DaemonSet on the machine's own Node", async () => {
  const plane = await startControlPlane({ controllers: ['daemonset'], audit: true });
  onTestFinished(() => plane.stop());
  const env = shellWith(hostNode, `${prefixOf('git')}/bin`);
  const manager = await startManager(plane, { program: 'yurt-manager', env });

  const namespace = await plane.createNamespace();
  const nodes = nodeNames(3, namespace);
  await startFleet(plane, { namespace, nodes: nodes.map((name) => ({ name })), leasePeriodMs: 250 });
  const annotations = { [UPDATE_STRATEGY_ANNOTATION]: 'AdvancedRollingUpdate' };
  const agent = await plane.client.create(
    DaemonSets,
    daemonSet({ name: 'agent', namespace, annotations, image: 'app:v1' }),
  );
  // With any other strategy Kubernetes would do the rollout itself.
  expect(agent.spec.updateStrategy?.type).toBe('OnDelete');
  const readyImages = async () =>
    (await plane.client.list(Pods, { namespace }))
      .filter((each) => conditionOf(each, 'Ready')?.status === 'True')
      .map((each) => each.spec?.containers[0]?.image);
  await eventually(async () => expect(await readyImages()).toEqual(nodes.map(() => 'app:v1')));

  await manager.ready();
  const { data } = await plane.client.get(Secrets, ref('yurt-manager-webhook-certs', 'kube-system'));
  const certificate = (item) => new X509Certificate(Buffer.from(data![item]!, 'base64'));
  expect(certificate('cert.pem').verify(certificate('ca-cert.pem').publicKey)).toBe(true);

  const excluded = { 'apps.openyurt.io/exclude-host-network-pool': 'true' };
  await manager.child.waitUntil(async () => {
    const admitted = await plane.client.create(Pods, pod({ name: 'probe', namespace, annotations: excluded }), {
      dryRun: true,
    });
    expect(admitted.spec?.affinity?.nodeAffinity).toBeDefined();
  });

  const spec = { template: { spec: { containers: [{ name: 'main', image: 'app:v2' }] } } };
  await plane.client.patch(DaemonSets, agent, strategicPatch({ spec }));
  await manager.child.waitUntil(async () => expect(await readyImages()).toEqual(nodes.map(() => 'app:v2')));
  const status = ['rollout', 'status', 'ds/agent', `--namespace=${namespace}`, `--kubeconfig=${plane.kubeconfig}`];
  await succeed('kubectl-yurt', status, { env });

  const metrics = await (await fetch(await manager.url('metrics', '/metrics'))).text();
  expect(metrics).toContain(commit);
  expect(metrics).toContain(`go_version="node${await succeed(hostNode, ['--print', 'process.versions.node'])}"`);
  expect(await manager.child.stop()).toMatchObject({ code: 0 });
  expect(manager.logs.filter(({ level }) => level === 'error')).toEqual([]);
});
