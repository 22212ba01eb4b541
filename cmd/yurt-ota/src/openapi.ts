import type { OtaState } from '@yurt/ota';
import { buildInfo } from '@yurt/runtime';

const string = { type: 'string' };
const boolean = { type: 'boolean' };
const schemaRef = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
const arrayOf = (items: object): object => ({ type: 'array', items });

const answer = (description: string, type = 'text/plain', schema: object = string): object => ({
  description,
  content: { [type]: { schema } },
});

const FOREIGN = 'The Origin is foreign, or the server is on loopback and the Host is not';

/** An operation that needs no token. */
const open = (operationId: string, summary: string, responses: object): object => ({
  operationId,
  summary,
  security: [],
  responses: { 403: answer(FOREIGN), ...responses },
});

const guarded = (operationId: string, summary: string, responses: object): object => ({
  operationId,
  summary,
  responses: {
    401: answer('--token-file is set and the token is missing or wrong'),
    403: answer(FOREIGN),
    ...responses,
  },
});

const listPods = (operationId: string): object => ({
  get: guarded(operationId, "List this node's pods, also while offline", {
    200: answer('The last known pods', 'application/json', schemaRef('PodList')),
  }),
});

const podAction = (operationId: string, summary: string, owners: string): object => ({
  parameters: ['ns', 'podname'].map((name) => ({ name, in: 'path', required: true, schema: string })),
  post: guarded(operationId, summary, {
    200: answer('Started. As with YurtHub, the body is bare text despite its content type', 'application/json'),
    400: answer(`The pod is not controlled by ${owners}`),
    403: answer(`The pod's state does not allow it, and the body says why. Or: ${FOREIGN}`),
    500: answer('The pod could not be read, as when it does not exist, or the action failed'),
    503: answer('The node is offline. Nothing was done or queued'),
  }),
});

const update = (operationId: string): object =>
  podAction(operationId, 'Update a daemon pod or a static pod now', 'a DaemonSet or a Node');

const STATES: Record<OtaState, string> = {
  unmanaged: 'nothing offers it updates',
  current: 'up to date',
  held: 'an update exists, but is not offered yet',
  available: 'an update is offered',
  downloading: "the update's images are being fetched",
  downloaded: "the update's images are on the node",
  'download-failed': 'the images could not be fetched',
  'download-outdated': 'the images fetched are those of an earlier offer',
  updating: 'being replaced',
};

const objectOf = (required: object, optional: object = {}): object => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
});

export const openApiDocument = {
  openapi: '3.1.0',
  info: {
    title: 'yurt-ota',
    version: buildInfo.version,
    description: 'Over-the-air updates of one node. A wrong method gets 405, and an unknown path 404.',
  },
  security: [{}, { token: [] }],
  paths: {
    '/': { get: open('page', "The owner's page", { 200: answer('The page', 'text/html') }) },
    '/pods': listPods('listPodsShort'),
    '/openyurt.io/v1/pods': listPods('listPods'),
    '/openyurt.io/v1/status': {
      get: guarded('status', 'Whether the node is online, and where each pod stands', {
        200: answer('The status', 'application/json', schemaRef('Status')),
      }),
    },
    '/openyurt.io/v1/namespaces/{ns}/pods/{podname}/update': update('updatePod'),
    '/openyurt.io/v1/namespaces/{ns}/pods/{podname}/upgrade': update('upgradePod'),
    '/openyurt.io/v1/namespaces/{ns}/pods/{podname}/imagepull': podAction(
      'pullImages',
      "Fetch the images of a daemon pod's update ahead of it",
      'a DaemonSet',
    ),
    '/healthz': { get: open('liveness', 'Liveness', { 200: answer('The process serves') }) },
    '/readyz': {
      get: open('readiness', 'Readiness, which does not depend on being online', {
        200: answer('There is a pod list, saved or live'),
        500: answer('There is no pod list yet'),
      }),
    },
    '/metrics': { get: guarded('metrics', 'Metrics', { 200: answer("Prometheus' text format") }) },
    '/openapi.json': {
      get: open('openapi', 'This document', { 200: answer('OpenAPI 3.1', 'application/json', { type: 'object' }) }),
    },
  },
  components: {
    securitySchemes: { token: { type: 'http', scheme: 'bearer', description: 'Required if --token-file is set' } },
    schemas: {
      PodList: objectOf({
        kind: { const: 'PodList' },
        apiVersion: { const: 'v1' },
        metadata: { type: 'object' },
        items: arrayOf({ type: 'object', description: 'A whole Kubernetes Pod' }),
      }),
      Status: objectOf(
        { node: string, online: boolean, pods: arrayOf(schemaRef('PodSummary')) },
        { lastContact: { ...string, format: 'date-time', description: 'When the API server last answered' } },
      ),
      PodSummary: objectOf(
        {
          namespace: string,
          name: string,
          workload: { ...string, description: 'Stays the same when the pod is replaced' },
          kind: { enum: ['daemon', 'static', 'other'] },
          images: arrayOf(string),
          ready: boolean,
          state: {
            enum: Object.keys(STATES),
            description: Object.entries(STATES)
              .map(([state, meaning]) => `- ${state}: ${meaning}`)
              .join('\n'),
          },
        },
        { detail: { ...string, description: 'Why a download failed, or why a container waits' } },
      ),
    },
  },
};
