import path from 'node:path';
import { POD_RANGE } from './sandbox.ts';

export const CONTAINERD_SOCKET = '/run/containerd/containerd.sock';
/** Not the usual place, since /etc is read-only. */
export const MANIFEST_DIR = '/var/lib/manifests';

export const CNI_NETWORK = {
  cniVersion: '1.0.0',
  name: 'pods',
  plugins: [
    {
      type: 'bridge',
      bridge: 'cni0',
      isDefaultGateway: true,
      hairpinMode: true,
      ipam: { type: 'host-local', ranges: [[{ subnet: POD_RANGE }]] },
    },
  ],
};

export function containerdConfig(paths: { plugins: string; networks: string }, pauseImage: string): string {
  const unused = ['aufs', 'btrfs', 'devmapper', 'zfs'].map((name) => `io.containerd.snapshotter.v1.${name}`);
  return `version = 2
disabled_plugins = ${JSON.stringify(['io.containerd.internal.v1.opt', ...unused])}

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = ${JSON.stringify(pauseImage)}
# A user namespace may neither lower an OOM score nor load a profile.
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = ${JSON.stringify(paths.plugins)}, conf_dir = ${JSON.stringify(paths.networks)} }
`;
}

export function kubeletConfig(dir: string, files: { cert: string; key: string; clientCa: string }): object {
  return {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    containerRuntimeEndpoint: `unix://${CONTAINERD_SOCKET}`,
    // Lets it go on when it cannot change the kernel's settings.
    featureGates: { KubeletInUserNamespace: true },
    oomScoreAdj: 0,
    // A heartbeat every 2 s, since a rollout waits for one.
    nodeLeaseDurationSeconds: 8,
    cgroupDriver: 'cgroupfs',
    failCgroupV1: false,
    failSwapOn: false,
    resolvConf: '',
    // Nothing answers there, but without an address every pod gets warnings.
    clusterDNS: ['10.96.0.10'],
    staticPodPath: MANIFEST_DIR,
    volumePluginDir: path.join(dir, 'volume-plugins'),
    tlsCertFile: files.cert,
    tlsPrivateKeyFile: files.key,
    authentication: { x509: { clientCAFile: files.clientCa } },
    nodeStatusUpdateFrequency: '2s',
    // The disk is the machine's, however full, and an imported image could not be pulled again.
    imageGCHighThresholdPercent: 100,
    evictionHard: { 'nodefs.available': '50Mi' },
  };
}

export const KUBE_PROXY_ARGS = [
  '--proxy-mode=iptables',
  `--cluster-cidr=${POD_RANGE}`,
  '--oom-score-adj=0',
  // Zero leaves the kernel's setting alone.
  '--conntrack-max-per-core=0',
  '--conntrack-tcp-timeout-established=0',
  '--conntrack-tcp-timeout-close-wait=0',
];
