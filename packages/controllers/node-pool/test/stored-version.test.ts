import { serveWebhooks } from '@yurt/admission/testing';
import { NodePools } from '@yurt/apis';
import { CustomResourceDefinitions, defineResource, mergePatch, Namespaces, ref, resourceName } from '@yurt/kube';
import { defineController } from '@yurt/runtime';
import { startControllers } from '@yurt/runtime/testing';
import { eventually, installCrds, startControlPlane } from '@yurt/testing';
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

  const served = await serveWebhooks(plane, { client, webhooks: [], conversions: [nodePoolConversion] });
  onTestFinished(() => served.stop());
  // With no CA bundle, the API server does not trust the server.
  const clientConfig = { url: served.clientConfig('/convert').url };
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
