import { defineResource } from '@yurt/kube';
import { APPS_GROUP, type CustomResource } from './custom-resource.ts';
import type { yurtAppSetV1alpha1, yurtAppSetV1beta1 } from './schemas/yurt-app-set.ts';
import type { yurtStaticSetV1alpha1 } from './schemas/yurt-static-set.ts';

export type YurtAppSetV1alpha1 = CustomResource<typeof yurtAppSetV1alpha1>;
export type YurtAppSet = CustomResource<typeof yurtAppSetV1beta1>;
export const YurtAppSets = defineResource<YurtAppSet>({
  apiVersion: `${APPS_GROUP}/v1beta1`,
  kind: 'YurtAppSet',
  plural: 'yurtappsets',
  namespaced: true,
});

export type YurtStaticSet = CustomResource<typeof yurtStaticSetV1alpha1>;
export const YurtStaticSets = defineResource<YurtStaticSet>({
  apiVersion: `${APPS_GROUP}/v1alpha1`,
  kind: 'YurtStaticSet',
  plural: 'yurtstaticsets',
  namespaced: true,
});
