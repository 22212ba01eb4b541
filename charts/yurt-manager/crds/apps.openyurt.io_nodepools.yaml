# Written by hack/generate from the schemas in packages/apis. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodepools.apps.openyurt.io
spec:
  group: apps.openyurt.io
  names:
    kind: NodePool
    listKind: NodePoolList
    plural: nodepools
    singular: nodepool
    shortNames:
      - np
    categories:
      - yurt
  scope: Cluster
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
      deprecationWarning: "NodePool v1alpha1 is deprecated: use apps.openyurt.io/v1beta1, or better v1beta2"
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Type
          type: string
          jsonPath: .spec.type
        - name: ReadyNodes
          type: integer
          jsonPath: .status.readyNodeNum
        - name: NotReadyNodes
          type: integer
          jsonPath: .status.unreadyNodeNum
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A site or group of nodes. A Node joins it through the label apps.openyurt.io/nodepool.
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
              description: What the pool is, and what it gives its members.
              type: object
              properties:
                type:
                  description: Edge (the default) or Cloud. It cannot be changed.
                  type: string
                labels:
                  description: Labels to keep on every member.
                  type: object
                  additionalProperties:
                    type: string
                annotations:
                  description: Annotations to keep on every member.
                  type: object
                  additionalProperties:
                    type: string
                taints:
                  description: Taints to keep on every member.
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        description: Key of the taint.
                      value:
                        description: Value of the taint.
                        type: string
                      effect:
                        type: string
                        description: NoSchedule, PreferNoSchedule or NoExecute.
                      timeAdded:
                        description: When a NoExecute taint was added.
                        type: string
                        format: date-time
                    required:
                      - key
                      - effect
                selector:
                  description: "Has no effect: the label alone decides membership."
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
            status:
              description: What the manager last saw of the pool.
              type: object
              properties:
                nodes:
                  description: Names of the members, sorted.
                  type: array
                  items:
                    type: string
                readyNodeNum:
                  description: How many members are Ready.
                  type: integer
                  format: int32
                unreadyNodeNum:
                  description: How many members are not Ready.
                  type: integer
                  format: int32
    - name: v1beta1
      served: true
      storage: false
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Type
          type: string
          jsonPath: .spec.type
        - name: ReadyNodes
          type: integer
          jsonPath: .status.readyNodeNum
        - name: NotReadyNodes
          type: integer
          jsonPath: .status.unreadyNodeNum
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A site or group of nodes. A Node joins it through the label apps.openyurt.io/nodepool.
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
              description: What the pool is, and what it gives its members.
              type: object
              properties:
                type:
                  description: Edge (the default) or Cloud. It cannot be changed.
                  type: string
                labels:
                  description: Labels to keep on every member.
                  type: object
                  additionalProperties:
                    type: string
                annotations:
                  description: Annotations to keep on every member.
                  type: object
                  additionalProperties:
                    type: string
                taints:
                  description: Taints to keep on every member.
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        description: Key of the taint.
                      value:
                        description: Value of the taint.
                        type: string
                      effect:
                        type: string
                        description: NoSchedule, PreferNoSchedule or NoExecute.
                      timeAdded:
                        description: When a NoExecute taint was added.
                        type: string
                        format: date-time
                    required:
                      - key
                      - effect
                hostNetwork:
                  description: Whether the members have only their host network, without a CNI. Not for Cloud pools. It cannot be changed.
                  type: boolean
            status:
              description: What the manager last saw of the pool.
              type: object
              properties:
                nodes:
                  description: Names of the members, sorted.
                  type: array
                  items:
                    type: string
                readyNodeNum:
                  description: How many members are Ready.
                  type: integer
                  format: int32
                unreadyNodeNum:
                  description: How many members are not Ready.
                  type: integer
                  format: int32
    - name: v1beta2
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Type
          type: string
          jsonPath: .spec.type
        - name: ReadyNodes
          type: integer
          jsonPath: .status.readyNodeNum
        - name: NotReadyNodes
          type: integer
          jsonPath: .status.unreadyNodeNum
        - name: LeaderNodes
          type: integer
          jsonPath: .status.leaderNum
        - name: LeaderElectionAge
          type: date
          jsonPath: .status.leaderLastElectedTime
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A site or group of nodes. A Node joins it through the label apps.openyurt.io/nodepool.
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
              description: What the pool is, and what it gives its members.
              type: object
              properties:
                type:
                  description: Edge (the default) or Cloud. It cannot be changed.
                  type: string
                labels:
                  description: Labels to keep on every member.
                  type: object
                  additionalProperties:
                    type: string
                annotations:
                  description: Annotations to keep on every member.
                  type: object
                  additionalProperties:
                    type: string
                taints:
                  description: Taints to keep on every member.
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        description: Key of the taint.
                      value:
                        description: Value of the taint.
                        type: string
                      effect:
                        type: string
                        description: NoSchedule, PreferNoSchedule or NoExecute.
                      timeAdded:
                        description: When a NoExecute taint was added.
                        type: string
                        format: date-time
                    required:
                      - key
                      - effect
                hostNetwork:
                  description: Whether the members have only their host network, without a CNI. Not for Cloud pools. It cannot be changed.
                  type: boolean
                interConnectivity:
                  description: Whether the members can reach one another directly. It cannot be changed.
                  type: boolean
                enableLeaderElection:
                  description: Whether to elect hub leaders, from which the other members' YurtHubs get pool-scoped resources.
                  type: boolean
                leaderElectionStrategy:
                  description: random (the default) elects any ready member; mark only those that match leaderNodeLabelSelector.
                  type: string
                leaderNodeLabelSelector:
                  description: Under the mark strategy, the labels that a leader must have.
                  type: object
                  additionalProperties:
                    type: string
                leaderReplicas:
                  description: How many leaders to elect. The default is 1.
                  type: integer
                  format: int32
                poolScopeMetadata:
                  description: Resources that the leaders fetch once for the whole pool. Services and EndpointSlices are added on creation.
                  type: array
                  items:
                    type: object
                    properties:
                      group:
                        type: string
                        description: API group; empty for the core group.
                      version:
                        type: string
                        description: API version, such as v1.
                      resource:
                        type: string
                        description: Plural name, such as services.
                    required:
                      - group
                      - version
                      - resource
            status:
              description: What the manager last saw of the pool.
              type: object
              properties:
                nodes:
                  description: Names of the members, sorted.
                  type: array
                  items:
                    type: string
                readyNodeNum:
                  description: How many members are Ready.
                  type: integer
                  format: int32
                unreadyNodeNum:
                  description: How many members are not Ready.
                  type: integer
                  format: int32
                leaderEndpoints:
                  description: The elected hub leaders.
                  type: array
                  items:
                    type: object
                    properties:
                      nodeName:
                        type: string
                        description: Name of the Node.
                      address:
                        type: string
                        description: Its internal IP address.
                    required:
                      - nodeName
                      - address
                leaderNum:
                  description: How many leaders there are.
                  type: integer
                  format: int32
                leaderLastElectedTime:
                  description: When the set of leaders last changed.
                  type: string
                  format: date-time
                conditions:
                  description: Free for other tools. The manager writes none.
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
