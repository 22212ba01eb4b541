import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, globSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { tempDir } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { writeOciArchive } from '../src/image/oci.ts';
import { parseReference } from '../src/image/reference.ts';
import { repositoryRoot } from '../src/workspaces.ts';
import { run, scratch } from './support.ts';

const IMAGE = `${repositoryRoot}/hack/image`;
const read = (file) => readFileSync(path.resolve(repositoryRoot, file), 'utf8');
const { version, packageManager } = JSON.parse(read('package.json'));
const digestOf = (content) => `sha256:${createHash('sha256').update(content).digest('hex')}`;
const filesIn = (cwd) =>
  globSync('**', { cwd })
    .filter((file) => statSync(`${cwd}/${file}`).isFile())
    .toSorted();

/** Follows the archive from its index as a runtime would, checking every digest, and unpacks it with the system's tar. */
function unpack(archive, folder) {
  const root = `${folder}/root`;
  mkdirSync(root);
  chmodSync(root, 0o755);
  execFileSync('tar', ['-xf', archive, '-C', folder]);
  expect(JSON.parse(read(`${folder}/oci-layout`))).toEqual({ imageLayoutVersion: '1.0.0' });
  const blob = ({ digest, size }) => {
    const content = readFileSync(`${folder}/blobs/${digest.replace(':', '/')}`);
    expect([digestOf(content), content.length]).toEqual([digest, size]);
    return content;
  };
  const [descriptor] = JSON.parse(read(`${folder}/index.json`)).manifests;
  const manifest = JSON.parse(blob(descriptor).toString());
  const { config, rootfs } = JSON.parse(blob(manifest.config).toString());
  const tars = manifest.layers.map((layer) => gunzipSync(blob(layer)));
  expect(tars.map(digestOf)).toEqual(rootfs.diff_ids);
  const listings = tars.map((input) => execFileSync('tar', ['-xpvf', '-', '-C', root], { input, encoding: 'utf8' }));
  return { root, descriptor, config, layers: listings.map((listing) => listing.trim().split('\n')) };
}

describe('the OCI writer', () => {
  const long = `/${'folder/'.repeat(40)}größe`;
  const entries = [
    { path: '/bin/tool', content: 'code', mode: 0o755 },
    { path: '/bin/sh', linkTo: 'tool' },
    { path: long, content: '' },
    { path: '/tmp', folder: true as const, mode: 0o1777 },
  ];
  const imageOf = (...layers) => ({ name: 'localhost/tool:1', config: { Cmd: ['sh'] }, layers });

  it('keeps contents, modes, links and long names', async () => {
    const folder = scratch();
    const { digest } = await writeOciArchive(`${folder}/new/image.tar`, imageOf(entries));
    const { root, descriptor, config } = unpack(`${folder}/new/image.tar`, folder);
    expect([descriptor.digest, config]).toEqual([digest, { Cmd: ['sh'] }]);
    expect([read(`${root}/bin/tool`), readlinkSync(`${root}/bin/sh`), read(root + long)]).toEqual(['code', 'tool', '']);
    const modes = ['/bin', '/bin/tool', long, '/tmp'].map((file) => statSync(root + file).mode & 0o7777);
    expect(modes).toEqual([0o755, 0o755, 0o644, 0o1777]);
    expect(statSync(`${root}/bin/tool`).mtimeMs).toBe(0);
  });

  it('writes the same bytes whatever the order of the entries', async () => {
    const folder = scratch();
    await writeOciArchive(`${folder}/a`, imageOf(entries));
    await writeOciArchive(`${folder}/b`, imageOf(entries.toReversed()));
    expect(digestOf(readFileSync(`${folder}/a`))).toBe(digestOf(readFileSync(`${folder}/b`)));
  });

  it('keeps the last archive and leaves no draft when it fails', async () => {
    const folder = scratch({ 'image.tar': 'last', 'taken/file': '' });
    const twice = imageOf([...entries, { path: 'bin/tool', content: '' }]);
    await expect(writeOciArchive(`${folder}/image.tar`, twice)).rejects.toThrow('/bin/tool is listed twice');
    await expect(writeOciArchive(`${folder}/taken`, imageOf(entries))).rejects.toThrow('EISDIR');
    expect([readdirSync(folder), read(`${folder}/image.tar`)]).toEqual([['image.tar', 'taken'], 'last']);
  });

  it.each([
    ['tool:1', 'docker.io/library/tool:1'],
    ['docker.io/tool:1', 'docker.io/library/tool:1'],
    ['team/tool:v1.0_rc-1', 'docker.io/team/tool:v1.0_rc-1'],
    ['localhost/tool:1', 'localhost/tool:1'],
    ['registry:5000/team/tool:1', 'registry:5000/team/tool:1'],
  ])('names %s as the kubelet would', (given, name) => {
    expect(parseReference(given).name).toBe(name);
  });

  it.each(['', 'tool', 'tool:', ':1', 'Tool:1', 'registry:5000/tool', 'a//b:1', 'a b:1', 'tool:1+2', 'tool@sha256:00'])(
    'refuses the name "%s"',
    (given) => {
      expect(() => parseReference(given)).toThrow('NAME:TAG');
    },
  );
});

describe('hack/image', () => {
  const folder = tempDir('yurt image');
  let image;
  beforeAll(() => {
    execFileSync(IMAGE, ['--output', 'image.tar'], { cwd: folder.path, stdio: 'pipe' });
    image = unpack(`${folder.path}/image.tar`, folder.path);
  });
  afterAll(() => folder.remove());

  /** As the image's user in a chroot; without root, through the image's loader and on its libraries alone. */
  function runInImage(program, ...args) {
    const { root, config } = image;
    if (process.getuid!() === 0) {
      const chroot = execFileSync('sh', ['-c', 'PATH=$PATH:/usr/sbin command -v chroot'], { encoding: 'utf8' }).trim();
      const env = Object.fromEntries(config.Env.map((setting) => setting.split('=')));
      return run(chroot, [`--userspec=${config.User}`, root, program, ...args], { env });
    }
    const find = (pattern) => path.join(root, globSync(pattern, { cwd: root })[0]!);
    const node = `${root}/usr/local/bin/node`;
    const script = program === 'node' ? [] : [`${root}/usr/local/bin/${path.basename(program)}`];
    const loader = ['--inhibit-cache', '--library-path', path.dirname(find('**/libc.so.6'))];
    return run(find('**/ld-linux*'), [...loader, node, ...script, ...args], { env: { OPENSSL_CONF: '/dev/null' } });
  }

  it('is named for the version and starts the manager as a user that is not root', () => {
    expect(image.descriptor.annotations['io.containerd.image.name']).toBe(`localhost/yurt-manager:${version}`);
    expect(image.config).toMatchObject({ User: '65532:65532', Entrypoint: ['/usr/local/bin/yurt-manager'] });
  });

  it('holds Node, the two programs and their licences, and no other program', () => {
    expect(filesIn(image.root).filter((file) => !/\.so[.\d]*$/.test(file))).toEqual([
      'etc/group',
      'etc/nsswitch.conf',
      'etc/passwd',
      'usr/local/bin/node',
      'usr/local/bin/yurt-manager',
      'usr/local/bin/yurt-ota',
      'usr/local/share/doc/yurt-manager/LICENSE',
      'usr/local/share/doc/yurt-manager/THIRD-PARTY-NOTICES.txt',
    ]);
  });

  it.each(['/usr/local/bin/yurt-manager', 'yurt-ota'])('runs %s', async (program) => {
    const { code, stdout, stderr } = await runInImage(program, '--version');
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(new RegExp(`^${path.basename(program)} version: v${version} .*Node.js v24\\.`));
    expect(read(`${image.root}/usr/local/bin/${path.basename(program)}`)).toMatch(/^#!\/usr\/local\/bin\/node\n/);
  });

  it('can make keys and knows the time zones', async () => {
    const script = `[crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey.type,
      new Date(0).toLocaleTimeString('en-GB', { timeZone: 'Asia/Tokyo' })].join()`;
    expect(await runInImage('node', '--print', script)).toEqual({ code: 0, stdout: 'public,09:00:00\n', stderr: '' });
  });

  it.each([
    [['--tag', 'no-tag'], '"no-tag" is not a lower-case NAME:TAG'],
    [['--tga=a:1'], "Unknown option '--tga'"],
    [['--output='], '--output needs the name of a file'],
  ])('refuses %j', async (args, message) => {
    const cwd = scratch();
    expect(await run(IMAGE, ['--output=image.tar', ...args], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`hack/image: ${message}`),
    });
    expect(readdirSync(cwd)).toEqual([]);
  });

  describe('and the Dockerfile', () => {
    const dockerfile = read('Dockerfile');
    const lastStage = dockerfile.slice(dockerfile.lastIndexOf('\nFROM '));
    const argumentsOf = (instruction, text = lastStage) =>
      [...text.matchAll(new RegExp(`^${instruction} (.*)`, 'gm'))].map((match) => match[1]!);

    it('agree on the user, entrypoint, environment and labels', () => {
      expect({
        User: argumentsOf('USER').at(-1),
        Entrypoint: JSON.parse(argumentsOf('ENTRYPOINT').at(-1)!),
        Env: argumentsOf('ENV'),
        WorkingDir: argumentsOf('WORKDIR').at(-1),
        Labels: expect.objectContaining(Object.fromEntries(argumentsOf('LABEL').map((label) => label.split('=')))),
      }).toEqual(image.config);
    });

    it('agree on the versions of Node and pnpm', () => {
      const pinned = /^node +(\S+)/m.exec(read('hack/tools.txt'))![1];
      expect(argumentsOf('ARG', dockerfile)).toEqual([`NODE_VERSION=${pinned}`]);
      expect(dockerfile.match(/(?<=\/node:)[^-]+/g)).toEqual(['${NODE_VERSION}', '${NODE_VERSION}']);
      expect(dockerfile.match(/pnpm@\S+/g)).toEqual([packageManager]);
    });

    it('agree on the paths and modes of the programs', async () => {
      const [command, ...args] = argumentsOf('RUN', dockerfile).at(-1)!.split(' ');
      expect(argumentsOf('COPY')).toEqual(
        expect.arrayContaining([
          `--from=build ${args.pop()}/ /`,
          '--from=runtime /usr/local/bin/node /usr/local/bin/node',
        ]),
      );
      const staged = scratch();
      expect(await run(command, [...args, staged], { cwd: repositoryRoot })).toMatchObject({ code: 0 });

      const inLayer = image.layers.at(-1).filter((name) => !name.endsWith('/'));
      expect(filesIn(staged)).toEqual(inLayer);
      const kindOf = (file) => [statSync(file).mode & 0o700, read(file).split('\n', 1)];
      for (const file of inLayer) expect(kindOf(`${staged}/${file}`)).toEqual(kindOf(`${image.root}/${file}`));
    });

    it('is sent every workspace that the lockfile names, and no installed dependency', () => {
      const rules = read('.dockerignore').split('\n');
      const tops = [...read('pnpm-workspace.yaml').matchAll(/^ {2}- (\w+)/gm)].map((match) => match[1]);
      expect(rules).toEqual(expect.arrayContaining([...tops.map((top) => `!${top}`), '**/node_modules']));
      const kept = rules.filter((rule) => rule.startsWith('!') && rule !== '!.git').map((rule) => rule.slice(1));
      expect(kept.filter((file) => !existsSync(`${repositoryRoot}/${file}`))).toEqual([]);
    });
  });
});
