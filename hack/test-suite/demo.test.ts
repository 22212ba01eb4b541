import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { eventually } from '@yurt/testing';
import { expect, it } from 'vitest';
import { repositoryRoot } from '../src/workspaces.ts';
import { run, scratch, start } from './support.ts';

const DEMO = `${repositoryRoot}/hack/demo`;

/** The demo keeps its files below TMPDIR, and each program that it starts is given one of them. */
function isolated() {
  const folder = scratch();
  const processes = () =>
    execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(folder));
  const files = () => readdirSync(folder).filter((name) => name.startsWith('yurt-'));
  return { options: { cwd: folder, env: { ...process.env, TMPDIR: folder } }, processes, files };
}

it(
  'tells its acts in plain lines, serves on with --keep, and leaves nothing behind',
  { timeout: 300_000 },
  async () => {
    const { options, processes, files } = isolated();
    const demo = start(DEMO, ['--keep'], options);
    await eventually(() => expect(demo.output.stdout, demo.output.stderr).toContain('kubectl get pods'), {
      timeoutMs: 180_000,
      giveUp: () => /hack\/(demo|build):/.test(demo.output.stderr),
    });
    const { stdout } = demo.output;
    expect(stdout).not.toContain('\u001b');

    const [rollout, ota] = stdout.split('chooses when to update');
    const [whileOffline, afterReturn] = rollout.split('The links come back.');
    const updatedIn = (text) => new Set(text.match(/edge-\d+(?= .*online +v2 +running)/g));
    expect(updatedIn(whileOffline).size).toBe(9);
    expect(whileOffline.match(/offline +v1/g)).toHaveLength(3);
    expect(updatedIn(afterReturn)).toEqual(new Set(['edge-02', 'edge-05', 'edge-09']));

    const [, deadly, fixed] = stdout.split(/1\.1 is released|1\.2 fixes it/);
    expect(new Set(deadly.match(/edge-\d+(?= .*offline +1\.1)/g)).size).toBe(3);
    expect(deadly).toMatch(/RolloutHalted: .*touched nodes failed/);
    expect(new Set(fixed.match(/edge-\d+(?= .*online +1\.2 +running)/g)).size).toBe(12);

    const [, outage] = stdout.split(/go silent\.|Both nodes report again\./);
    expect(outage).toMatch(/edge-03 +yes +○ offline +not ready +ready +ready +1h/);
    expect(outage).toMatch(/edge-07 +no +○ offline +not ready +not ready +not ready +5m/);

    expect(updatedIn(ota)).toEqual(new Set(['edge-04']));
    const [page] = /http:\/\/127\.0\.0\.1:\d+\//.exec(ota)!;
    expect(await (await fetch(page)).text()).toContain('Software updates');
    const kiosk = async () => {
      const { pods } = await (await fetch(`${page}openyurt.io/v1/status`)).json();
      return pods.find(({ workload }) => workload === 'kiosk');
    };
    await eventually(async () => expect((await kiosk()).state).toBe('available'));
    await fetch(`${page}openyurt.io/v1/namespaces/default/pods/${(await kiosk()).name}/imagepull`, { method: 'POST' });
    await eventually(async () => expect((await kiosk()).state).toBe('downloaded'));

    const [setUp] = /export KUBECONFIG=.*/.exec(stdout)!;
    const [release] = /kubectl set image.*/.exec(stdout)!;
    const shell = (command) => run('sh', ['-c', `${setUp}; KUBECACHEDIR=cache ${command}`], options);

    expect(await shell(release)).toMatchObject({ code: 0 });
    await eventually(async () => expect((await shell('kubectl get pods -o yaml')).stdout).toContain('checkout:v3'));
    expect(processes()).toContainEqual(expect.stringContaining('dist/bin/yurt-manager'));

    expect((await demo.interrupt()).code).toBe(130);
    expect(files()).toEqual([]);
    await eventually(() => expect(processes()).toEqual([]));
  },
);
