# Written by hack/generate from the schemas in packages/apis. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yurtappsets.apps.openyurt.io
spec:
  group: apps.openyurt.io
  names:
    kind: YurtAppSet
    listKind: YurtAppSetList
    plural: yurtappsets
    singular: yurtappset
    shortNames:
      - yas
    categories:
      - yurt
  scope: Namespaced
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          namespace: kube-system
          path: /convert
      conversionReviewVersions:
        - v1beta1
        - v1alpha1
  versions:
    - name: v1alpha1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: "YurtAppSet v1alpha1 is deprecated: use apps.openyurt.io/v1beta1"
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: READY
          type: integer
          jsonPath: .status.readyReplicas
        - name: WorkloadTemplate
          type: string
          jsonPath: .status.templateType
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: OverriderRef
          type: string
          jsonPath: .status.overriderRef
      schema:
        openAPIV3Schema:
          type: object
          description: Runs one Deployment or StatefulSet in each of a set of NodePools.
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
              description: What to run, and where.
              type: object
              properties:
                selector:
                  type: object
                  properties:
                    matchLabels:
                      description: Labels that must all be present with these values.
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      description: Requirements that must all hold.
                      x-kubernetes-list-type: atomic
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            description: The label that is tested.
                          operator:
                            type: string
                            description: In, NotIn, Exists or DoesNotExist.
                          values:
                            description: Required for In and NotIn, and empty otherwise.
                            x-kubernetes-list-type: atomic
                            type: array
                            items:
                              type: string
                        required:
                          - key
                          - operator
                  x-kubernetes-map-type: atomic
                  description: The template's selector. It is not stored apart from it.
                workloadTemplate:
                  type: object
                  properties:
                    deploymentTemplate:
                      description: Gives each pool a Deployment.
                      type: object
                      properties:
                        metadata:
                          description: Labels and annotations for each workload.
                          x-kubernetes-preserve-unknown-fields: true
                        spec:
                          description: "As in a Deployment: see kubectl explain deployment.spec."
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - spec
                    statefulSetTemplate:
                      description: Gives each pool a StatefulSet.
                      type: object
                      properties:
                        metadata:
                          description: Labels and annotations for each workload.
                          x-kubernetes-preserve-unknown-fields: true
                        spec:
                          description: "As in a StatefulSet: see kubectl explain statefulset.spec."
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - spec
                  description: What each pool gets. Exactly one of the two templates is set, and the kind cannot be changed.
                topology:
                  description: Where to run. The pool selector and tweaks of v1beta1 travel in the annotation yurt-manager/v1beta1-fields, which a write must keep.
                  type: object
                  properties:
                    pools:
                      description: One entry for each named pool.
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            description: A name for this entry. It is not stored, and reads as the name of the pool.
                          nodeSelectorTerm:
                            description: Selects the NodePools.
                            type: object
                            properties:
                              matchExpressions:
                                description: The values of the first item name the NodePools.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      description: The label or field that is tested.
                                    operator:
                                      type: string
                                      description: In, NotIn, Exists, DoesNotExist, Gt or Lt.
                                    values:
                                      description: What it is compared with.
                                      type: array
                                      items:
                                        type: string
                                  required:
                                    - key
                                    - operator
                              matchFields:
                                description: Has no effect, and is not stored.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      description: The label or field that is tested.
                                    operator:
                                      type: string
                                      description: In, NotIn, Exists, DoesNotExist, Gt or Lt.
                                    values:
                                      description: What it is compared with.
                                      type: array
                                      items:
                                        type: string
                                  required:
                                    - key
                                    - operator
                            x-kubernetes-map-type: atomic
                          replicas:
                            type: integer
                            format: int32
                            description: Replicas in each of those pools.
                          tolerations:
                            description: Has no effect, and is not stored.
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  description: Key of the taint.
                                  type: string
                                operator:
                                  description: Equal or Exists.
                                  type: string
                                value:
                                  description: Value of the taint.
                                  type: string
                                effect:
                                  description: Effect of the taint.
                                  type: string
                                tolerationSeconds:
                                  description: How long a NoExecute taint is borne.
                                  type: integer
                                  format: int64
                          patch:
                            description: Has no effect, and is not stored.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                          - name
                          - replicas
                revisionHistoryLimit:
                  description: How many revisions are kept, the current one included. The default is 10.
                  type: integer
                  format: int32
              required:
                - selector
            status:
              description: What the manager last saw of the workloads.
              type: object
              properties:
                observedGeneration:
                  description: The generation that this status is about.
                  type: integer
                  format: int64
                collisionCount:
                  description: How often a revision's name was taken. It goes into the next name.
                  type: integer
                  format: int32
                currentRevision:
                  type: string
                  description: Name of the ControllerRevision that holds the present workload.
                conditions:
                  description: PoolFound, AppDispatched, AppUpdated, AppDeleted and AppReady.
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        description: What the condition is about.
                        type: string
                      status:
                        description: True, False or Unknown.
                        type: string
                      reason:
                        description: The cause, in one word.
                        type: string
                      message:
                        description: The cause, for people.
                        type: string
                      lastTransitionTime:
                        description: When it last changed.
                        type: string
                        format: date-time
                templateType:
                  type: string
                  description: Deployment or StatefulSet.
                replicas:
                  type: integer
                  format: int32
                  description: The number of workloads times the template's replicas.
                readyReplicas:
                  description: The number of ready workloads times the template's replicas.
                  type: integer
                  format: int32
                poolReplicas:
                  description: The template's replicas, for each named pool.
                  type: object
                  additionalProperties:
                    type: integer
                    format: int32
                overriderRef:
                  description: Never set.
                  type: string
                workloadSummary:
                  description: Read from old objects, and never written.
                  type: array
                  items:
                    type: object
                    properties:
                      workloadName:
                        type: string
                        description: Name of the workload.
                      availableCondition:
                        type: string
                        description: Whether it is available.
                      replicas:
                        type: integer
                        format: int32
                        description: Its replicas.
                      readyReplicas:
                        type: integer
                        format: int32
                        description: Its ready replicas.
                    required:
                      - workloadName
                      - availableCondition
                      - replicas
                      - readyReplicas
              required:
                - currentRevision
                - templateType
                - replicas
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: TOTAL
          type: integer
          jsonPath: .status.totalWorkloads
        - name: READY
          type: integer
          jsonPath: .status.readyWorkloads
        - name: UPDATED
          type: integer
          jsonPath: .status.updatedWorkloads
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Runs one Deployment or StatefulSet in each of a set of NodePools.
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
              description: What to run, and where.
              type: object
              properties:
                pools:
                  description: NodePools to run in, by name. One that does not exist is passed over.
                  type: array
                  items:
                    type: string
                nodepoolSelector:
                  description: More NodePools to run in, by label. An empty selector matches all.
                  type: object
                  properties:
                    matchLabels:
                      description: Labels that must all be present with these values.
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      description: Requirements that must all hold.
                      x-kubernetes-list-type: atomic
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            description: The label that is tested.
                          operator:
                            type: string
                            description: In, NotIn, Exists or DoesNotExist.
                          values:
                            description: Required for In and NotIn, and empty otherwise.
                            x-kubernetes-list-type: atomic
                            type: array
                            items:
                              type: string
                        required:
                          - key
                          - operator
                  x-kubernetes-map-type: atomic
                revisionHistoryLimit:
                  description: How many revisions are kept, the current one included. The default is 10.
                  type: integer
                  format: int32
                workload:
                  type: object
                  properties:
                    workloadTemplate:
                      type: object
                      properties:
                        deploymentTemplate:
                          description: Gives each pool a Deployment.
                          type: object
                          properties:
                            metadata:
                              description: Labels and annotations for each workload.
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              description: "As in a Deployment: see kubectl explain deployment.spec."
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                            - spec
                        statefulSetTemplate:
                          description: Gives each pool a StatefulSet.
                          type: object
                          properties:
                            metadata:
                              description: Labels and annotations for each workload.
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              description: "As in a StatefulSet: see kubectl explain statefulset.spec."
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                            - spec
                      description: What each pool gets. Exactly one of the two templates is set, and the kind cannot be changed.
                    workloadTweaks:
                      description: Differences between pools, applied in order.
                      type: array
                      items:
                        type: object
                        properties:
                          pools:
                            description: The pools that this entry is for, by name.
                            type: array
                            items:
                              type: string
                          nodepoolSelector:
                            description: More pools that this entry is for, by label.
                            type: object
                            properties:
                              matchLabels:
                                description: Labels that must all be present with these values.
                                type: object
                                additionalProperties:
                                  type: string
                              matchExpressions:
                                description: Requirements that must all hold.
                                x-kubernetes-list-type: atomic
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      description: The label that is tested.
                                    operator:
                                      type: string
                                      description: In, NotIn, Exists or DoesNotExist.
                                    values:
                                      description: Required for In and NotIn, and empty otherwise.
                                      x-kubernetes-list-type: atomic
                                      type: array
                                      items:
                                        type: string
                                  required:
                                    - key
                                    - operator
                            x-kubernetes-map-type: atomic
                          tweaks:
                            type: object
                            properties:
                              replicas:
                                description: Replaces the template's replicas.
                                type: integer
                                format: int32
                              containerImages:
                                description: Replace the template's images.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                      description: Name of a container or init container.
                                    targetImage:
                                      type: string
                                      description: The image that it runs in these pools.
                                  required:
                                    - name
                                    - targetImage
                              patches:
                                description: Applied last, after the replicas and images of every matching entry.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    operation:
                                      type: string
                                      enum:
                                        - add
                                        - remove
                                        - replace
                                      description: As in JSON Patch, but a value is merged into what is there.
                                    path:
                                      type: string
                                      description: A JSON Pointer into the workload, such as /spec/template/spec/hostNetwork.
                                    value:
                                      description: Any JSON. {{nodepool-name}} in it becomes the pool's name.
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                    - operation
                                    - path
                            description: What differs in those pools.
                        required:
                          - tweaks
                  required:
                    - workloadTemplate
                  description: The template and its tweaks. Any change here makes a revision, which restarts the pods of every pool.
              required:
                - workload
            status:
              description: What the manager last saw of the workloads.
              type: object
              properties:
                observedGeneration:
                  description: The generation that this status is about.
                  type: integer
                  format: int64
                collisionCount:
                  description: How often a revision's name was taken. It goes into the next name.
                  type: integer
                  format: int32
                currentRevision:
                  type: string
                  description: Name of the ControllerRevision that holds the present workload.
                conditions:
                  description: PoolFound, AppDispatched, AppUpdated, AppDeleted and AppReady.
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        description: What the condition is about.
                        type: string
                      status:
                        description: True, False or Unknown.
                        type: string
                      reason:
                        description: The cause, in one word.
                        type: string
                      message:
                        description: The cause, for people.
                        type: string
                      lastTransitionTime:
                        description: When it last changed.
                        type: string
                        format: date-time
                totalWorkloads:
                  type: integer
                  format: int32
                  description: How many workloads the set owns.
                readyWorkloads:
                  type: integer
                  format: int32
                  description: How many of them have replicas, all ready.
                updatedWorkloads:
                  description: How many of them run only the current revision.
                  type: integer
                  format: int32
              required:
                - currentRevision
                - totalWorkloads
                - readyWorkloads
