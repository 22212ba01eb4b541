# The fields of OpenYurt 1.7's YurtStaticSet, under the versions that have them. [] is a list's item and {} a map's value.
# A field with no type takes more than one.
v1alpha1:
  apiVersion: string
  kind: string
  metadata: object
  spec: object
  spec.revisionHistoryLimit: integer int32
  spec.staticPodManifest: string
  spec.template: ''
  spec.upgradeStrategy: object
  spec.upgradeStrategy.maxUnavailable: ''
  spec.upgradeStrategy.type: string
  status: object
  status.observedGeneration: integer int64
  status.readyNumber: integer int32 required
  status.totalNumber: integer int32 required
  status.upgradedNumber: integer int32 required
