import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { freePort, retryIfPortTaken, startChild, type ControlPlane } from '@yurt/testing';
import { stringify } from 'yaml';

/** Starts Prometheus with this configuration and gives its URL. It ends with the control plane. */
export function launchPrometheus(plane: ControlPlane, configuration: object): Promise<string> {
  const file = path.join(plane.dir, 'prometheus.yaml');
  writeFileSync(file, stringify(configuration));
  return retryIfPortTaken(async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const child = startChild('prometheus', [
      `--config.file=${file}`,
      `--storage.tsdb.path=${path.join(plane.dir, 'prometheus')}`,
      `--web.listen-address=${address}`,
    ]);
    plane.beforeStop(() => child.kill());
    await child.waitForLine('Server is ready to receive web requests');
    return `http://${address}`;
  });
}
