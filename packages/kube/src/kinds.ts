import type * as k8s from '@kubernetes/client-node';
import type { KubeObject, Stored, Wire } from './objects.ts';
import { defineResource, type Resource } from './resource.ts';

const namespaced = <T extends KubeObject>(apiVersion: string, kind: string, plural: string): Resource<T> =>
  defineResource({ apiVersion, kind, plural, namespaced: true });
const clusterWide = <T extends KubeObject>(apiVersion: string, kind: string, plural: string): Resource<T> =>
  defineResource({ apiVersion, kind, plural, namespaced: false });

export type DeploymentSpec = Wire<k8s.V1DeploymentSpec>;
export type LabelSelector = Wire<k8s.V1LabelSelector>;
export type NodeCondition = Wire<k8s.V1NodeCondition>;
export type PodCondition = Wire<k8s.V1PodCondition>;
export type PodTemplate = Wire<k8s.V1PodTemplateSpec>;
export type StatefulSetSpec = Wire<k8s.V1StatefulSetSpec>;
export type Taint = Wire<k8s.V1Taint>;
export type TemplateMetadata = Wire<k8s.V1ObjectMeta>;
export type Toleration = Wire<k8s.V1Toleration>;

export type ConfigMap = Stored<k8s.V1ConfigMap>;
export const ConfigMaps = namespaced<ConfigMap>('v1', 'ConfigMap', 'configmaps');

export type EndpointsObject = Stored<k8s.V1Endpoints>;
export const Endpoints = namespaced<EndpointsObject>('v1', 'Endpoints', 'endpoints');

export type KubeEvent = Stored<k8s.CoreV1Event>;
export const Events = namespaced<KubeEvent>('v1', 'Event', 'events');

export type Namespace = Stored<k8s.V1Namespace>;
export const Namespaces = clusterWide<Namespace>('v1', 'Namespace', 'namespaces');

export type Node = Stored<k8s.V1Node>;
export const Nodes = clusterWide<Node>('v1', 'Node', 'nodes');

export type Pod = Stored<k8s.V1Pod>;
export const Pods = namespaced<Pod>('v1', 'Pod', 'pods');

export type Secret = Stored<k8s.V1Secret>;
export const Secrets = namespaced<Secret>('v1', 'Secret', 'secrets');

export type Service = Stored<k8s.V1Service>;
export const Services = namespaced<Service>('v1', 'Service', 'services');

export type ServiceAccount = Stored<k8s.V1ServiceAccount>;
export const ServiceAccounts = namespaced<ServiceAccount>('v1', 'ServiceAccount', 'serviceaccounts');

export type ControllerRevision = Stored<k8s.V1ControllerRevision>;
export const ControllerRevisions = namespaced<ControllerRevision>(
  'apps/v1',
  'ControllerRevision',
  'controllerrevisions',
);

export type DaemonSet = Stored<k8s.V1DaemonSet>;
export const DaemonSets = namespaced<DaemonSet>('apps/v1', 'DaemonSet', 'daemonsets');

export type Deployment = Stored<k8s.V1Deployment>;
export const Deployments = namespaced<Deployment>('apps/v1', 'Deployment', 'deployments');

export type StatefulSet = Stored<k8s.V1StatefulSet>;
export const StatefulSets = namespaced<StatefulSet>('apps/v1', 'StatefulSet', 'statefulsets');

export type Job = Stored<k8s.V1Job>;
export const Jobs = namespaced<Job>('batch/v1', 'Job', 'jobs');

export type CertificateSigningRequest = Stored<k8s.V1CertificateSigningRequest>;
export const CertificateSigningRequests = clusterWide<CertificateSigningRequest>(
  'certificates.k8s.io/v1',
  'CertificateSigningRequest',
  'certificatesigningrequests',
);

export type Lease = Stored<k8s.V1Lease>;
export const Leases = namespaced<Lease>('coordination.k8s.io/v1', 'Lease', 'leases');

export type EndpointSlice = Stored<k8s.V1EndpointSlice>;
export const EndpointSlices = namespaced<EndpointSlice>('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices');

export type ClusterRole = Stored<k8s.V1ClusterRole>;
export const ClusterRoles = clusterWide<ClusterRole>('rbac.authorization.k8s.io/v1', 'ClusterRole', 'clusterroles');

export type ClusterRoleBinding = Stored<k8s.V1ClusterRoleBinding>;
export const ClusterRoleBindings = clusterWide<ClusterRoleBinding>(
  'rbac.authorization.k8s.io/v1',
  'ClusterRoleBinding',
  'clusterrolebindings',
);

export type MutatingWebhookConfiguration = Stored<k8s.V1MutatingWebhookConfiguration>;
export const MutatingWebhookConfigurations = clusterWide<MutatingWebhookConfiguration>(
  'admissionregistration.k8s.io/v1',
  'MutatingWebhookConfiguration',
  'mutatingwebhookconfigurations',
);

export type ValidatingWebhookConfiguration = Stored<k8s.V1ValidatingWebhookConfiguration>;
export const ValidatingWebhookConfigurations = clusterWide<ValidatingWebhookConfiguration>(
  'admissionregistration.k8s.io/v1',
  'ValidatingWebhookConfiguration',
  'validatingwebhookconfigurations',
);

export type CustomResourceDefinition = Stored<k8s.V1CustomResourceDefinition>;
export const CustomResourceDefinitions = clusterWide<CustomResourceDefinition>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
);

export type SubjectAccessReview = Stored<{ spec: object; status?: k8s.V1SubjectAccessReviewStatus }>;
export const SubjectAccessReviews = clusterWide<SubjectAccessReview>(
  'authorization.k8s.io/v1',
  'SubjectAccessReview',
  'subjectaccessreviews',
);
