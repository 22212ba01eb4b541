# Written by hack/generate from the schemas in packages/apis. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodebuckets.apps.openyurt.io
spec:
  group: apps.openyurt.io
  names:
    kind: NodeBucket
    listKind: NodeBucketList
    plural: nodebuckets
    singular: nodebucket
    shortNames:
      - nb
    categories:
      - yurt
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: NUM-NODES
          type: integer
          jsonPath: .numNodes
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - numNodes
            - nodes
          description: A slice of a NodePool's member list, so that a change sends little to each YurtHub. The manager writes these.
          properties:
            apiVersion:
              type: string
              description: The group and version in which this object is written.
            kind:
              type: string
              description: The kind of this object.
            metadata:
              type: object
            numNodes:
              type: integer
              format: int32
              description: How many nodes this bucket lists.
            nodes:
              type: array
              items:
                type: object
                properties:
                  name:
                    description: Name of the Node.
                    type: string
              description: Members of the pool, ready or not, in no particular order.
