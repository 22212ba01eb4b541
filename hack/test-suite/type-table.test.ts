import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { Deployments, isRecord, MutatingWebhookConfigurations, StatefulSets } from '@yurt/kube';
import { normalize, roundUpToMilli } from '@yurt/normal-form';
import { eventually, startControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { outdated } from '../src/generate/files.ts';
import { readSchemas, typeTable } from '../src/generate/type-table.ts';
import { repositoryRoot } from '../src/workspaces.ts';

let plane, schemas, webhook;
const seen = new Map();

// A mutating webhook sees an object decoded, defaulted and encoded again, but not yet validated. So it shows what Go
// makes of objects that could never be stored.
beforeAll(async () => {
  plane = await startControlPlane();
  schemas = await readSchemas(plane.client);
  const certificate = await plane.authority.issue({ commonName: 'hook', hosts: ['127.0.0.1'] });
  const witness = async (incoming, response) => {
    const { request, ...envelope } = await json(incoming);
    seen.set(request.name, request.object.spec);
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify({ ...envelope, response: { uid: request.uid, allowed: false } }));
  };
  webhook = createServer(certificate, (...exchange) => void witness(...exchange)).listen(0, '127.0.0.1');
  await once(webhook, 'listening');
  await plane.client.create(MutatingWebhookConfigurations, {
    metadata: { name: 'witness' },
    webhooks: [
      {
        name: 'witness.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        rules: [{ apiGroups: ['apps'], apiVersions: ['v1'], resources: ['*'], operations: ['CREATE'] }],
        clientConfig: { url: `https://127.0.0.1:${webhook.address().port}`, caBundle: btoa(plane.authority.cert) },
      },
    ],
  });
  await eventually(() => throughGo(Deployments, {}));
});
afterAll(async () => {
  await plane?.stop();
  webhook?.close();
});

async function throughGo(resource, spec) {
  const metadata = { name: crypto.randomUUID(), namespace: 'default' };
  const refusal = await plane.client.create(resource, { metadata, spec }, { dryRun: true }).catch((error) => error);
  if (!seen.has(metadata.name)) throw refusal;
  return seen.get(metadata.name);
}

/** Has every struct that the schema can hold. `leaf` gives each scalar, and each list or map of scalars. */
function everyField(schema, leaf) {
  const name = (schema.$ref ?? schema.allOf?.[0].$ref)?.split('.').at(-1);
  const { properties, items, additionalProperties, type } = schemas.get(name) ?? schema;
  if (properties) {
    return Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, everyField(field, leaf)]));
  }
  if (items && !items.type) return [everyField(items, leaf)];
  if (items) return leaf.list(everyField(items, leaf));
  return additionalProperties ? leaf.map(everyField(additionalProperties, leaf)) : leaf[name ?? type];
}

/** Empties the objects at that depth. */
function cutAt(depth, value) {
  if (Array.isArray(value)) return value.map((item) => cutAt(depth, item));
  if (!isRecord(value)) return value;
  return depth === 0
    ? {}
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cutAt(depth - 1, item)]));
}

function differences(ours, theirs, path = '') {
  if (typeof ours === 'object' && typeof theirs === 'object' && ours && theirs) {
    const keys = Object.keys({ ...ours, ...theirs });
    return keys.flatMap((key) => differences(ours[key], theirs[key], `${path}.${key}`));
  }
  return ours === theirs || isExcused(path, ours, theirs) ? [] : [`${path}: ${JSON.stringify({ ours, theirs })}`];
}

const pathsEndingIn = (names) => new RegExp(`\\.(${names.trim().split(/\s+/).join('|')})$`);
const DEFAULTED = pathsEndingIn(`
  replicas revisionHistoryLimit progressDeadlineSeconds podManagementPolicy persistentVolumeClaimRetentionPolicy
  whenDeleted whenScaled strategy.type updateStrategy.type rollingUpdate maxSurge maxUnavailable rollingUpdate.partition
  dnsPolicy spec.restartPolicy schedulerName spec.securityContext spec.terminationGracePeriodSeconds
  imagePullPolicy terminationMessagePath terminationMessagePolicy protocol fieldRef.apiVersion fileKeyRef.optional
  timeoutSeconds periodSeconds successThreshold failureThreshold httpGet.path httpGet.scheme
  emptyDir defaultMode hostPath.type expirationSeconds iscsiInterface volumeMode status.phase
  azureDisk.(cachingMode|fsType|kind|readOnly) rbd.(keyring|pool|user) scaleIO.(fsType|storageMode)`);
// Go writes null for these, but no valid object lacks one.
const REQUIRED = pathsEndingIn('selector containers nodeSelectorTerms monitors scaleIO.secretRef');
// The server's conversion overwrites these.
const CLAIM_TYPE = pathsEndingIn('volumeClaimTemplates.0.(apiVersion|kind)');

function isExcused(path, ours, theirs) {
  if (ours === undefined && DEFAULTED.test(path)) return true;
  if (ours === undefined && REQUIRED.test(path)) return !theirs?.length;
  return CLAIM_TYPE.test(path) || (path.endsWith('.grpc.service') && ours === null && theirs === '');
}

const ONE_ITEM = { list: (item) => [item], map: (item) => ({ key: item }) };
const ZERO = { string: '', boolean: false, integer: 0, IntOrString: 0, Quantity: 0, Time: null };
const LEAVES = {
  absent: { list() {}, map() {} },
  null: { ...Object.fromEntries(Object.keys(ZERO).map((type) => [type, null])), ...ONE_ITEM },
  zero: { ...ZERO, ...ONE_ITEM },
  empty: { ...ZERO, IntOrString: '', list: () => [], map: () => ({}) },
  set: {
    string: 'a',
    boolean: true,
    integer: 1,
    IntOrString: '5%',
    Quantity: '1.5Gi',
    Time: '2024-02-03T04:05:06.7+01:00',
    FieldsV1: { 'f:a': {} },
    ...ONE_ITEM,
  },
};

it('the committed table is that of the pinned API server', () => {
  const stale = outdated(repositoryRoot, [typeTable(schemas)]).map(({ path }) => path);
  expect(stale, 'run hack/generate --types').toEqual([]);
});

describe.each([
  ['Deployment', Deployments],
  ['StatefulSet', StatefulSets],
])('the normal form of a %s is what Go writes', (kind, resource) => {
  const differencesIn = async (spec) => {
    const { value, unknownFields } = normalize(kind, { spec });
    return [...unknownFields, ...differences(value.spec, await throughGo(resource, spec))];
  };
  const specWith = (leaf) => everyField(schemas.get(`${kind}Spec`), leaf);

  it.each(Object.keys(LEAVES))('with every value %s', async (name) => {
    expect(await differencesIn(specWith(LEAVES[name]))).toEqual([]);
  });

  it('with every struct absent', async () => {
    for (let depth = 0; depth < 10; depth++) {
      expect(await differencesIn(cutAt(depth, specWith(LEAVES.absent)))).toEqual([]);
    }
  });
});

it('quantities are spelled and rounded as by Go', async () => {
  const numbers = ['0', '1', '-3', '0.5', '.25', '12', '0.0001', '1000', '1024', '1536', '2000000', '123456789012'];
  const suffixes = ['', 'n', 'u', 'm', 'k', 'M', 'G', 'Ki', 'Mi', 'Gi', 'Ei', 'e2', 'E-4', 'e-12', 'e+7'];
  const given = [0.5, 1e6, 1e-7, ' 1 ', ...numbers.flatMap((number) => suffixes.map((suffix) => number + suffix))];
  const specOf = (quantities) => ({
    template: {
      spec: {
        volumes: quantities.map((sizeLimit) => ({ emptyDir: { sizeLimit } })),
        containers: quantities.map((cpu) => ({ resources: { limits: { cpu } } })),
      },
    },
  });
  const sizesIn = ({ template }) => template.spec.volumes.map(({ emptyDir }) => emptyDir.sizeLimit);
  const limitsIn = ({ template }) => template.spec.containers.map(({ resources }) => resources.limits.cpu);
  const named = (results) => Object.fromEntries(given.map((quantity, index) => [quantity, results[index]]));

  const ours = sizesIn(normalize('Deployment', { spec: specOf(given) }).value.spec);
  const theirs = await throughGo(Deployments, specOf(given));
  expect.soft(named(ours)).toEqual(named(sizesIn(theirs)));
  expect.soft(named(ours.map(roundUpToMilli))).toEqual(named(limitsIn(theirs)));
});
