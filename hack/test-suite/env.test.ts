import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { repositoryRoot } from '../src/workspaces.ts';
import { archiveOf, printing, sandbox, sha256 } from './env-sandbox.ts';
import { run, scratch, write } from './support.ts';

const toolList = readFileSync(`${repositoryRoot}/hack/tools.txt`, 'utf8');
const pinned = (tool) => new RegExp(`^${tool} +(\\S+)`, 'm').exec(toolList)![1];
const KUBECTL = `dl.k8s.io/release/v${pinned('kubectl')}/bin/linux/amd64/kubectl`;
const kubectlFrom = (source) => printing(`Client Version: v${pinned('kubectl')} from ${source}`);
const runKubectl = ['--tools', 'kubectl', 'kubectl'];
const stored = (box) => readdirSync(`${box.home}/.cache/yurt-manager/store`);

async function sandboxPublishingKubectl() {
  const box = await sandbox();
  box.published.set(KUBECTL, kubectlFrom('release')).set(`${KUBECTL}.sha256`, sha256(kubectlFrom('release')));
  return box;
}

it("becomes the command, with the caller's folder, arguments and exit code", async () => {
  const cwd = scratch();
  const script = 'console.log(JSON.stringify([process.cwd(), process.argv[1], process.ppid])); process.exitCode = 7';
  const { code, stdout } = await run(`${repositoryRoot}/hack/env`, ['node', '-e', script, 'a $b *'], { cwd });
  expect([code, JSON.parse(stdout)]).toEqual([7, [cwd, 'a $b *', process.pid]]);
});

it.each([
  [[], 'Usage'],
  [['--tool', 'node'], 'unknown option --tool'],
  [['--tools', 'nod', 'true'], 'no tool named "nod"'],
])('explains the mistake in %j', async (args, message) => {
  const { code, stderr } = await (await sandbox()).run(...args);
  expect(code).toBeGreaterThan(0);
  expect(stderr).toContain(message);
});

describe('sources', () => {
  it('prefers KUBEBUILDER_ASSETS to PATH, and PATH to a download', async () => {
    const box = await sandboxPublishingKubectl();
    box.install('kubectl', kubectlFrom('path'));
    expect((await box.run(...runKubectl)).stdout).toContain('from path');
    box.env.KUBEBUILDER_ASSETS = scratch({ kubectl: kubectlFrom('assets') });
    expect((await box.run(...runKubectl)).stdout).toContain('from assets');
    expect(box.requests).toEqual([]);
  });

  it('passes over a program once it is replaced by a version that does not fit', async () => {
    const box = await sandboxPublishingKubectl();
    box.install('kubectl', kubectlFrom('path'));
    await box.run(...runKubectl);
    box.install('kubectl', printing('Client Version: v1.20.2'));
    expect((await box.run(...runKubectl)).stdout).toContain('from release');
  });

  it('prefers conda-forge to a download', async () => {
    const box = await sandboxPublishingKubectl();
    write(`${box.home}/package`, kubectlFrom('conda'));
    box.install(
      'conda',
      `#!/bin/sh
      while [ "$1" != --prefix ]; do shift; done
      mkdir -p "$2/bin" && mv "$HOME/package" "$2/bin/kubectl"`,
    );
    expect((await box.run(...runKubectl)).stdout).toContain('from conda');
    expect(box.requests).toEqual([]);
  });

  it('says why conda failed, and downloads instead', async () => {
    const box = await sandboxPublishingKubectl();
    box.install('micromamba', `${printing('nothing provides it')}exit 1`);
    const { stdout, stderr } = await box.run(...runKubectl);
    expect(stderr).toContain('nothing provides it');
    expect(stdout).toContain('from release');
  });
});

describe('downloads', () => {
  it.each([
    ['node', 'nodejs.org/dist/v#', 'node-v#-linux-x64', 'SHASUMS256.txt', 'bin/node'],
    ['etcd', 'github.com/etcd-io/etcd/releases/download/v#', 'etcd-v#-linux-amd64', 'SHA256SUMS', 'etcd'],
    ['helm', 'get.helm.sh', 'helm-v#-linux-amd64', 'helm-v#-linux-amd64.tar.gz.sha256sum', 'helm'],
    [
      'prometheus',
      'github.com/prometheus/prometheus/releases/download/v#',
      'prometheus-#.linux-amd64',
      'sha256sums.txt',
      'prometheus',
    ],
  ])('unpacks the archive of %s, once', async (tool, ...patterns) => {
    const [base, name, sums, program] = patterns.map((pattern) => pattern.replace('#', pinned(tool)));
    const box = await sandbox();
    const archive = archiveOf({ [`${name}/${program}`]: printing(`v${pinned(tool)}`) });
    box.published.set(`${base}/${name}.tar.gz`, archive);
    box.published.set(`${base}/${sums}`, `${sha256('other')}  other.tar.gz\n${sha256(archive)}  ${name}.tar.gz\n`);

    const stdout = `v${pinned(tool)}\n`;
    expect(await box.run('--tools', tool, tool)).toMatchObject({ code: 0, stdout });
    expect(await box.run('--tools', tool, tool)).toEqual({ code: 0, stdout, stderr: '' });
    expect(box.requests).toHaveLength(2);
  });

  it('refuses a file that differs from its published checksum, and keeps nothing', async () => {
    const box = await sandboxPublishingKubectl();
    box.published.set(KUBECTL, kubectlFrom('a damaged file'));
    const stderr = expect.stringContaining('its published checksum is');
    expect(await box.run(...runKubectl)).toEqual({ code: 1, stdout: '', stderr });
    expect(stored(box)).toEqual([]);
  });

  it('names the address that cannot be downloaded', async () => {
    const box = await sandbox();
    expect(await box.run(...runKubectl)).toMatchObject({ code: 1, stderr: expect.stringContaining(KUBECTL) });
  });

  it.each([
    [{ system: 'Darwin', machine: 'arm64' }, 'for Linux only'],
    [{ system: 'FreeBSD', machine: 'amd64' }, 'FreeBSD on amd64'],
  ])('says that there is no control plane to download for %j', async (platform, message) => {
    const box = await sandbox(platform);
    const result = await box.run('--tools', 'kubernetes', 'true');
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });

  it('keeps one copy when several runs race', async () => {
    const box = await sandboxPublishingKubectl();
    const results = await Promise.all([1, 2, 3, 4].map(() => box.run(...runKubectl)));
    for (const { stdout } of results) expect(stdout).toContain('from release');
    expect(stored(box)).toHaveLength(1);
  });

  it.each([
    ['SIGINT', 1],
    ['SIGKILL', 2],
  ])('starts afresh after %s in mid-download', async (signal, folders) => {
    const box = await sandboxPublishingKubectl();
    box.published.set(KUBECTL, 'stall');
    const first = box.start(...runKubectl);
    await vi.waitUntil(() => box.requests.includes(KUBECTL), 60_000);
    await first.interrupt(signal);

    box.published.set(KUBECTL, kubectlFrom('release'));
    expect((await box.run(...runKubectl)).stdout).toContain('from release');
    expect(stored(box)).toHaveLength(folders);
  });
});

describe('--deps', () => {
  const showInstalls = ['--tools', 'pnpm', '--deps', 'cat', 'installs'];
  const INSTALL = 'install --frozen-lockfile\n';

  async function sandboxWithPnpm() {
    const box = await sandbox();
    box.install('pnpm', `#!/bin/sh\n[ "$1" = --version ] && echo 12.0.0 || echo "$*" >> "$HOME/installs"`);
    return box;
  }

  it('installs once for concurrent runs, and again when the lockfile changes', async () => {
    const box = await sandboxWithPnpm();
    const results = await Promise.all([1, 2, 3].map(() => box.run(...showInstalls)));
    expect(results.map(({ stdout }) => stdout)).toEqual([INSTALL, INSTALL, INSTALL]);
    write(`${box.home}/repo/pnpm-lock.yaml`, 'changed');
    expect((await box.run(...showInstalls)).stdout).toBe(INSTALL.repeat(2));
  });

  it('takes over the lock of a run that died', async () => {
    const box = await sandboxWithPnpm();
    const dead = box.start('--help');
    await dead.done;
    symlinkSync(String(dead.pid), `${box.home}/repo/.install.lock`);
    expect((await box.run(...showInstalls)).stdout).toBe(INSTALL);
  });
});
