import type { ObjectRef, PodTemplate, StringMap } from '@yurt/kube';
import { normalize, roundUpToMilli } from '@yurt/normal-form';

type PodSpec = NonNullable<PodTemplate['spec']>;
type Container = PodSpec['containers'][number];
type Probe = NonNullable<Container['livenessProbe']>;
type Volume = NonNullable<PodSpec['volumes']>[number];
type DownwardApi = NonNullable<Volume['downwardAPI']>;

const FILE_MODE = { defaultMode: 0o644 };

/**
 * Takes and gives a normal form. These are OpenYurt's defaults, which are not quite Kubernetes'. One more or one fewer
 * would make an unchanged file differ from the template that it once stored, and restart the pod on every node.
 */
export function withTemplateDefaults(template: PodTemplate, { metadata: { name, namespace } }: ObjectRef): PodTemplate {
  const { metadata, spec } = template;
  const filled = { metadata: { ...metadata, name, namespace }, spec: spec && podSpec(spec) };
  return normalize('PodTemplate', filled).value;
}

// Nothing is validated yet, so even the containers may be missing.
function podSpec({ containers = [], ...spec }: Partial<PodSpec>): PodSpec {
  return {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
    schedulerName: 'default-scheduler',
    ...spec,
    containers: containers.map((given) => container({ imagePullPolicy: 'Always', ...given })),
    initContainers: spec.initContainers?.map((given) => container({ imagePullPolicy: pullPolicyFor(given), ...given })),
    volumes: spec.volumes?.map(volume),
  };
}

function pullPolicyFor({ image = '' }: Container): string {
  const [repository = '', digest] = image.split('@');
  // A colon before a slash sets off a registry's port.
  const tag = /:([^:/]*)$/.exec(repository)?.[1];
  return tag === 'latest' || (!tag && !digest) ? 'Always' : 'IfNotPresent';
}

function container(given: Container): Container {
  const { ports, env, resources, livenessProbe, readinessProbe, lifecycle } = given;
  return {
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    ...given,
    ports: ports?.map((port) => ({ protocol: 'TCP', ...port })),
    env: env?.map((entry) => ({ ...entry, valueFrom: entry.valueFrom && withFieldVersion(entry.valueFrom) })),
    resources: { ...resources, limits: rounded(resources?.limits), requests: rounded(resources?.requests) },
    livenessProbe: livenessProbe && probe(livenessProbe),
    readinessProbe: readinessProbe && probe(readinessProbe),
    lifecycle: lifecycle && {
      ...lifecycle,
      postStart: lifecycle.postStart && withHttpDefaults(lifecycle.postStart),
      preStop: lifecycle.preStop && withHttpDefaults(lifecycle.preStop),
    },
  };
}

function rounded(quantities: StringMap = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(quantities).map(([name, amount = '0']) => [name, roundUpToMilli(amount)]));
}

function probe(given: Probe): Probe {
  return { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3, ...withHttpDefaults(given) };
}

function withHttpDefaults<T extends Pick<Probe, 'httpGet'>>(handler: T): T {
  return { ...handler, httpGet: handler.httpGet && { path: '/', scheme: 'HTTP', ...handler.httpGet } };
}

function withFieldVersion<T extends { readonly fieldRef?: object }>(source: T): T {
  return { ...source, fieldRef: source.fieldRef && { apiVersion: 'v1', ...source.fieldRef } };
}

function volume(given: Volume): Volume {
  if (Object.keys(given).every((key) => key === 'name')) return { ...given, emptyDir: {} };
  const { hostPath, secret, configMap, downwardAPI, projected } = given;
  return {
    ...given,
    hostPath: hostPath && { type: '', ...hostPath },
    secret: secret && { ...FILE_MODE, ...secret },
    configMap: configMap && { ...FILE_MODE, ...configMap },
    downwardAPI: downwardAPI && { ...FILE_MODE, ...downwardApi(downwardAPI) },
    projected: projected && {
      ...FILE_MODE,
      ...projected,
      sources: projected.sources?.map((source) => ({
        ...source,
        downwardAPI: source.downwardAPI && downwardApi(source.downwardAPI),
        serviceAccountToken: source.serviceAccountToken && { expirationSeconds: 3600, ...source.serviceAccountToken },
      })),
    },
  };
}

function downwardApi(source: DownwardApi): DownwardApi {
  return { ...source, items: source.items?.map(withFieldVersion) };
}
