import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createAuthority, startChild, startControlPlane, tempDir, type Child, type ControlPlane } from '@yurt/testing';
import {
  CNI_NETWORK,
  CONTAINERD_SOCKET,
  containerdConfig,
  KUBE_PROXY_ARGS,
  kubeletConfig,
  MANIFEST_DIR,
} from './configuration.ts';
import { pauseImage } from './images.ts';
import { Registry } from './registry.ts';
import { API_SERVICE_IP, NODE_IP, NODE_NAME, outputOf, sandbox, SERVICE_RANGE } from './sandbox.ts';

const CONTROLLERS = [
  'daemonset',
  'deployment',
  'disruption',
  'endpoint',
  'endpointslice',
  'garbagecollector',
  'job',
  'nodelifecycle',
  'replicaset',
  'root-ca-cert-publisher',
  'serviceaccount',
];

export interface Cluster {
  readonly plane: ControlPlane;
  readonly registry: Registry;
  /** The node's programs. */
  readonly daemons: readonly Child[];
}

/** A control plane and one real node that holds the manager's image. They end with this process. */
export async function startCluster(): Promise<Cluster> {
  const { scratch, packages } = sandbox();
  const dir = tempDir('node').path;
  const write = (name: string, content: string | object): string => {
    const file = path.join(dir, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
    return file;
  };

  await addNodeAddress();
  const registry = await Registry.start(path.join(dir, 'registry'));
  const cni = {
    plugins: path.join(packages, 'usr/lib/cni'),
    networks: path.dirname(write('cni/pods.conflist', CNI_NETWORK)),
  };
  const runtimeConfig = write('containerd.toml', containerdConfig(cni, await registry.publish(pauseImage())));
  const containerd = startChild('containerd', [`--config=${runtimeConfig}`]);

  // For the API server's calls to the kubelet, in both directions.
  const authority = await createAuthority('kubelet-ca');
  const clientCa = write('kubelet-ca.crt', authority.cert);
  const caller = await authority.issue({ commonName: 'kube-apiserver', organizations: ['system:masters'] });
  const serving = await authority.issue({ commonName: NODE_NAME, hosts: [NODE_IP] });
  const [plane] = await Promise.all([
    startControlPlane({
      // Here Services and the kubelet are real, in a network namespace with no way out.
      apiServerEnv: { HTTPS_PROXY: undefined },
      audit: true,
      controllers: CONTROLLERS,
      apiServerHosts: [API_SERVICE_IP],
      apiServerArgs: [
        '--bind-address=0.0.0.0',
        `--advertise-address=${NODE_IP}`,
        '--endpoint-reconciler-type=lease',
        '--kubelet-preferred-address-types=InternalIP',
        `--kubelet-certificate-authority=${clientCa}`,
        `--kubelet-client-certificate=${write('caller.crt', caller.cert)}`,
        `--kubelet-client-key=${write('caller.key', caller.key)}`,
      ],
    }),
    importImage(containerd, path.join(scratch, 'yurt-manager.tar')),
  ]);

  const files = { clientCa, cert: write('kubelet.crt', serving.cert), key: write('kubelet.key', serving.key) };
  // A kubelet that starts without the folder is slow to notice files in it.
  mkdirSync(MANIFEST_DIR);
  const kubelet = startChild('kubelet', [
    `--config=${write('kubelet.json', kubeletConfig(dir, files))}`,
    `--kubeconfig=${await plane.kubeconfigFor({ user: `system:node:${NODE_NAME}`, groups: ['system:nodes'] })}`,
    `--node-ip=${NODE_IP}`,
  ]);
  const asAdmin = `--kubeconfig=${plane.kubeconfig}`;
  const scheduler = startChild('kube-scheduler', [asAdmin, '--leader-elect=false', '--secure-port=0']);
  await kubelet.waitUntil(() => plane.kubectl(['wait', `node/${NODE_NAME}`, '--for=condition=Ready', '--timeout=5s']));
  await plane.kubectl(['label', 'node', NODE_NAME, 'node-role.kubernetes.io/control-plane=']);

  const proxy = startChild('kube-proxy', [asAdmin, ...KUBE_PROXY_ARGS]);
  await proxy.waitUntil(async () => {
    const rules = await outputOf('iptables-save', ['--table=nat']);
    if (!rules.includes(API_SERVICE_IP)) throw new Error('the kubernetes Service has no rule');
  });
  return { plane, registry, daemons: [containerd, kubelet, scheduler, proxy] };
}

async function addNodeAddress(): Promise<void> {
  const steps = [
    'link add name node0 type bridge',
    `address add ${NODE_IP}/24 dev node0`,
    'link set node0 up',
    // With no default route, a connection to a Service would fail before kube-proxy's rules could redirect it.
    `route add ${SERVICE_RANGE} dev node0`,
  ];
  for (const step of steps) await outputOf('busybox', ['ip', ...step.split(' ')]);
}

async function importImage(containerd: Child, archive: string): Promise<void> {
  await containerd.waitForLine('containerd successfully booted');
  await outputOf('ctr', [`--address=${CONTAINERD_SOCKET}`, '--namespace=k8s.io', 'images', 'import', archive]);
}
