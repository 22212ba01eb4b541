# Written by hack/generate from the schemas in packages/apis. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtstaticsets.apps.openyurt.io
spec:
  group: apps.openyurt.io
  names:
    kind: YurtStaticSet
    listKind: YurtStaticSetList
    plural: yurtstaticsets
    singular: yurtstaticset
    shortNames:
      - yss
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Total
          type: integer
          jsonPath: .status.totalNumber
        - name: Ready
          type: integer
          jsonPath: .status.readyNumber
        - name: Upgraded
          type: integer
          jsonPath: .status.upgradedNumber
      schema:
        openAPIV3Schema:
          type: object
          description: Updates a static pod on the nodes that already run it.
          properties:
            apiVersion:
              type: string
              description: The group and version in which this object is written.
            kind:
              type: string
              description: The kind of this object.
            metadata:
              type: object
            spec:
              description: The static pod, and how it is updated.
              type: object
              properties:
                staticPodManifest:
                  description: Name of the pod's file in the kubelet's manifest folder, without .yaml.
                  type: string
                template:
                  description: The pod's metadata and spec. Its name and namespace are the set's.
                  x-kubernetes-preserve-unknown-fields: true
                upgradeStrategy:
                  description: How the nodes get a new template.
                  type: object
                  properties:
                    type:
                      description: AdvancedRollingUpdate (the default), or OTA to let each node choose when.
                      type: string
                    maxUnavailable:
                      description: "How many nodes are updated in one round: a number or a percentage. The default is 10%, and 0 pauses."
                      x-kubernetes-int-or-string: true
                      anyOf:
                        - type: integer
                        - type: string
                revisionHistoryLimit:
                  description: "Has no effect: no history is kept."
                  type: integer
                  format: int32
            status:
              description: What the manager last saw of the pods.
              type: object
              properties:
                totalNumber:
                  type: integer
                  format: int32
                  description: How many nodes run the pod or are being updated.
                readyNumber:
                  type: integer
                  format: int32
                  description: How many of the pods are ready.
                upgradedNumber:
                  type: integer
                  format: int32
                  description: How many of the pods run the present template.
                observedGeneration:
                  description: The generation that this status is about.
                  type: integer
                  format: int64
              required:
                - totalNumber
                - readyNumber
                - upgradedNumber
