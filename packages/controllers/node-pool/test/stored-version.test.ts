import { WebhookServer } from '@yurt/admission';
import { NodePools } from '@yurt/apis';
import { Cache } from '@yurt/informer';
import { CustomResourceDefinitions, defineResource, mergePatch, Namespaces, ref, resourceName } from '@yurt/kube';
import { createLogger, defineController, FlagValues } from '@yurt/runtime';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, installCrds, startControlPlane } from '@yurt/testing';
import { Registry } from 'prom-client';
import { expect, it, onTestFinished } from 'vitest';
import { nodePoolConversion } from '../src/conversion.ts';

const CRD = ref(resourceName(NodePools));
const OlderPools = defineResource({ ...NodePools, apiVersion: 'apps.openyurt.io/v1beta1' });

it('starts on pools stored as v1beta1, and holds back only their readers until conversion works', async () => {
  const plane = await startControlPlane();
  onTestFinished(() => plane.stop());
  const { client } = plane;
  const editCrd = (spec) => client.patch(CustomResourceDefinitions, CRD, mergePatch({ spec }));
  await installCrds(plane);
  const { versions } = (await client.get(CustomResourceDefinitions, CRD)).spec;
  await editCrd({
    conversion: { strategy: 'None', webhook: null },
    versions: versions.map((each) => ({ ...each, served: each.name === 'v1beta1', storage: each.name === 'v1beta1' })),
  });
  await eventually(() => expect(client.list(NodePools)).rejects.toMatchObject({ status: 404 }));
  await client.create(OlderPools, { metadata: { name: 'old' }, spec: { type: 'Edge' } });

  const server = new WebhookServer({
    webhooks: [],
    conversions: [nodePoolConversion],
    cache: new Cache(client),
    client,
    flags: new FlagValues(),
    namespace: 'kube-system',
    log: createLogger({ destination: { write() {} } }),
    registry: new Registry(),
    address: { host: '127.0.0.1', port: 0 },
  });
  server.setCertificate(await plane.authority.issue({ commonName: 'hook', hosts: ['127.0.0.1'] }));
  await server.start();
  onTestFinished(() => server.stop());
  // With no CA bundle, the API server does not trust the server.
  const clientConfig = { url: `https://127.0.0.1:${server.address.port}/convert` };
  await editCrd({
    versions,
    conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } },
  });
  await eventually(() => expect(client.list(NodePools)).rejects.not.toMatchObject({ status: 404 }));

  const seen = new Map();
  const controllers = [NodePools, Namespaces].map((source) =>
    defineController({
      name: source.plural,
      summary: '',
      for: source,
      reconcile: async (object) => void seen.set(object.metadata.name, object),
    }),
  );
  const manager = await startControllers({ kubeconfig: plane.kubeconfig, controllers });
  onTestFinished(() => manager.stop());
  await eventually(() => expect(seen.has('default')).toBe(true));
  expect(seen.has('old')).toBe(false);

  await editCrd({ conversion: { webhook: { clientConfig: { caBundle: btoa(plane.authority.cert) } } } });
  await eventually(() => expect(seen.get('old')?.spec).toMatchObject({ type: 'Edge', leaderReplicas: 1 }));
});
