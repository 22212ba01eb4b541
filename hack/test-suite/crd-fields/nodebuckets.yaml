# The fields of OpenYurt 1.7's NodeBucket, under the versions that have them. [] is a list's item and {} a map's value.
v1alpha1:
  apiVersion: string
  kind: string
  metadata: object
  nodes: array required
  nodes[]: object
  nodes[].name: string
  numNodes: integer int32 required
