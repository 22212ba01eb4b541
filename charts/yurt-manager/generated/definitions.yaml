# Written by hack/generate from the definitions of the controllers and webhooks. Do not edit.
defaults:
  controllers: -nodelifecycle,*
  lockName: yurt-manager
  lockType: leases
controllerNames:
  controller-revision-history-controller: controller-revision-history-controller
  controllerrevision: controller-revision-history-controller
  csr-approver-controller: csr-approver-controller
  csrapprover: csr-approver-controller
  daemon-pod-updater-controller: daemon-pod-updater-controller
  daemonpodupdater: daemon-pod-updater-controller
  endpoint-resync-controller: endpoint-resync-controller
  endpointresync: endpoint-resync-controller
  gateway-dns-controller: gateway-dns-controller
  gateway-internal-service-controller: gateway-internal-service-controller
  gateway-pickup-controller: gateway-pickup-controller
  gateway-public-service-controller: gateway-public-service-controller
  gatewaydns: gateway-dns-controller
  gatewayinternalservice: gateway-internal-service-controller
  gatewaypickup: gateway-pickup-controller
  gatewaypublicservice: gateway-public-service-controller
  history: controller-revision-history-controller
  hubleader: hubleader-controller
  hubleader-controller: hubleader-controller
  hubleaderconfig: hubleaderconfig-controller
  hubleaderconfig-controller: hubleaderconfig-controller
  hubleaderrbac: hubleaderrbac-controller
  hubleaderrbac-controller: hubleaderrbac-controller
  image-preheat-controller: image-preheat-controller
  imagepreheat: image-preheat-controller
  load-balancer-set-controller: load-balancer-set-controller
  loadbalancerset: load-balancer-set-controller
  node-bucket-controller: node-bucket-controller
  node-life-cycle-controller: node-life-cycle-controller
  nodebucket: node-bucket-controller
  nodelifecycle: node-life-cycle-controller
  nodepool: nodepool-controller
  nodepool-controller: nodepool-controller
  platform-admin-controller: platform-admin-controller
  platformadmin: platform-admin-controller
  pod-binding-controller: pod-binding-controller
  podbinding: pod-binding-controller
  service-topology-endpoints-controller: service-topology-endpoints-controller
  service-topology-endpointslice-controller: service-topology-endpointslice-controller
  servicetopologyendpoints: service-topology-endpoints-controller
  servicetopologyendpointslices: service-topology-endpointslice-controller
  yurt-app-set-controller: yurt-app-set-controller
  yurt-node-conversion-controller: yurt-node-conversion-controller
  yurt-static-set-controller: yurt-static-set-controller
  yurtappset: yurt-app-set-controller
  yurtnodeconversion: yurt-node-conversion-controller
  yurtstaticset: yurt-static-set-controller
controllers:
  controller-revision-history-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - list
          - patch
          - watch
      - apiGroups:
          - apps
        resources:
          - controllerrevisions
        verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - apps
        resources:
          - daemonsets
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - apps
        resources:
          - daemonsets/finalizers
        verbs:
          - update
  csr-approver-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - endpoints
        resourceNames:
          - kubernetes
        verbs:
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - certificates.k8s.io
        resources:
          - certificatesigningrequests
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - certificates.k8s.io
        resources:
          - certificatesigningrequests/approval
        verbs:
          - update
      - apiGroups:
          - certificates.k8s.io
        resources:
          - signers
        resourceNames:
          - kubernetes.io/kube-apiserver-client
          - kubernetes.io/kubelet-serving
        verbs:
          - approve
  daemon-pod-updater-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - delete
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods/status
        verbs:
          - patch
      - apiGroups:
          - apps
        resources:
          - controllerrevisions
        verbs:
          - list
          - watch
      - apiGroups:
          - apps
        resources:
          - daemonsets
        verbs:
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - watch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - list
          - watch
  endpoint-resync-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - services
        verbs:
          - list
          - patch
  hubleader-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools/status
        verbs:
          - patch
  hubleaderconfig-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - create
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - watch
  hubleaderrbac-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - watch
      - apiGroups:
          - rbac.authorization.k8s.io
        resources:
          - clusterroles
        resourceNames:
          - yurt-hub-multiplexer
        verbs:
          - create
          - escalate
          - list
          - patch
          - watch
  image-preheat-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods/finalizers
        verbs:
          - update
      - apiGroups:
          - ""
        resources:
          - pods/status
        verbs:
          - patch
      - apiGroups:
          - apps
        resources:
          - controllerrevisions
        verbs:
          - list
          - watch
      - apiGroups:
          - apps
        resources:
          - daemonsets
        verbs:
          - list
          - watch
      - apiGroups:
          - batch
        resources:
          - jobs
        verbs:
          - create
          - delete
          - get
          - list
          - watch
  node-bucket-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodebuckets
        verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools/finalizers
        verbs:
          - update
  node-life-cycle-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - ""
        resources:
          - nodes/status
        verbs:
          - patch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods/status
        verbs:
          - patch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - get
          - list
          - watch
  nodepool-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - patch
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - patch
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools/status
        verbs:
          - patch
  pod-binding-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - list
          - patch
          - watch
  service-topology-endpoints-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - create
      - apiGroups:
          - ""
        resources:
          - configmaps
        resourceNames:
          - yurt-manager-topology-endpoints
        verbs:
          - get
          - patch
      - apiGroups:
          - ""
        resources:
          - endpoints
        verbs:
          - get
          - patch
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - services
        verbs:
          - list
          - watch
  service-topology-endpointslice-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - create
      - apiGroups:
          - ""
        resources:
          - configmaps
        resourceNames:
          - yurt-manager-topology-endpointslices
        verbs:
          - get
          - patch
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - services
        verbs:
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodebuckets
        verbs:
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - watch
      - apiGroups:
          - discovery.k8s.io
        resources:
          - endpointslices
        verbs:
          - list
          - patch
  yurt-app-set-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - apps
        resources:
          - controllerrevisions
        verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - apps
        resources:
          - deployments
        verbs:
          - create
          - delete
          - get
          - list
          - patch
          - update
          - watch
      - apiGroups:
          - apps
        resources:
          - statefulsets
        verbs:
          - create
          - delete
          - get
          - list
          - patch
          - update
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - yurtappsets
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - yurtappsets/finalizers
        verbs:
          - update
      - apiGroups:
          - apps.openyurt.io
        resources:
          - yurtappsets/status
        verbs:
          - patch
  yurt-static-set-controller:
    rules:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - create
          - delete
          - get
          - list
          - update
          - watch
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - create
          - delete
          - get
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods/status
        verbs:
          - patch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - yurtstaticsets
        verbs:
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - apps.openyurt.io
        resources:
          - yurtstaticsets/finalizers
        verbs:
          - update
      - apiGroups:
          - apps.openyurt.io
        resources:
          - yurtstaticsets/status
        verbs:
          - patch
webhooks:
  daemonset:
    controller: daemon-pod-updater-controller
    rules: []
    validating:
      name: validate.apps.v1.daemonset.openyurt.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /validate-apps-v1-daemonset
          port: 443
      rules:
        - apiGroups:
            - apps
          apiVersions:
            - v1
          resources:
            - daemonsets
          operations:
            - CREATE
            - UPDATE
          scope: "*"
      failurePolicy: Ignore
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      matchConditions:
        - name: annotated
          expression: has(object.metadata.annotations) && object.metadata.annotations.exists(key, key.startsWith('yurt-manager/') || key in ["apps.openyurt.io/update-strategy","apps.openyurt.io/max-unavailable"])
        - name: not-by-the-updater
          expression: "!has(request.options.fieldManager) || request.options.fieldManager != 'daemon-pod-updater-controller'"
      timeoutSeconds: 2
  endpoints:
    rules:
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - list
          - watch
    mutating:
      name: mutate.core.v1.endpoints.openyurt.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /mutate-core-openyurt-io-v1-endpoints
          port: 443
      rules:
        - apiGroups:
            - ""
          apiVersions:
            - v1
          resources:
            - endpoints
          operations:
            - UPDATE
          scope: "*"
      failurePolicy: Ignore
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
      reinvocationPolicy: Never
  endpointslice:
    rules:
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
          - watch
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - list
          - watch
    mutating:
      name: mutate.discovery.v1.endpointslice.k8s.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /mutate-discovery-k8s-io-v1-endpointslice
          port: 443
      rules:
        - apiGroups:
            - discovery.k8s.io
          apiVersions:
            - v1
          resources:
            - endpointslices
          operations:
            - UPDATE
          scope: "*"
      failurePolicy: Ignore
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
      reinvocationPolicy: Never
  node:
    rules:
      - apiGroups:
          - apps.openyurt.io
        resources:
          - nodepools
        verbs:
          - list
          - watch
      - apiGroups:
          - authorization.k8s.io
        resources:
          - subjectaccessreviews
        verbs:
          - create
    mutating:
      name: mutate.core.v1.node.openyurt.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /mutate-core-openyurt-io-v1-node
          port: 443
      rules:
        - apiGroups:
            - ""
          apiVersions:
            - v1
          resources:
            - nodes
          operations:
            - CREATE
            - UPDATE
          scope: "*"
      failurePolicy: Ignore
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
      reinvocationPolicy: Never
    validating:
      name: validate.core.v1.node.openyurt.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /validate-core-openyurt-io-v1-node
          port: 443
      rules:
        - apiGroups:
            - ""
          apiVersions:
            - v1
          resources:
            - nodes
          operations:
            - UPDATE
          scope: "*"
      failurePolicy: Ignore
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
  nodepool:
    controller: nodepool-controller
    rules:
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - list
    mutating:
      name: m.v1beta2.nodepool.kb.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /mutate-apps-openyurt-io-v1beta2-nodepool
          port: 443
      rules:
        - apiGroups:
            - apps.openyurt.io
          apiVersions:
            - v1beta2
          resources:
            - nodepools
          operations:
            - CREATE
            - UPDATE
          scope: "*"
      failurePolicy: Fail
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
      reinvocationPolicy: Never
    validating:
      name: v.v1beta2.nodepool.kb.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /validate-apps-openyurt-io-v1beta2-nodepool
          port: 443
      rules:
        - apiGroups:
            - apps.openyurt.io
          apiVersions:
            - v1beta2
          resources:
            - nodepools
          operations:
            - CREATE
            - UPDATE
            - DELETE
          scope: "*"
      failurePolicy: Fail
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
  pod:
    rules: []
    mutating:
      name: mutate.core.v1.pod.openyurt.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /mutate-core-openyurt-io-v1-pod
          port: 443
      rules:
        - apiGroups:
            - ""
          apiVersions:
            - v1
          resources:
            - pods
          operations:
            - CREATE
          scope: "*"
      failurePolicy: Ignore
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
      reinvocationPolicy: Never
  yurtappset:
    controller: yurt-app-set-controller
    rules:
      - apiGroups:
          - apps
        resources:
          - deployments
        verbs:
          - create
      - apiGroups:
          - apps
        resources:
          - statefulsets
        verbs:
          - create
      - apiGroups:
          - authorization.k8s.io
        resources:
          - subjectaccessreviews
        verbs:
          - create
    mutating:
      name: myurtappset.kb.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /mutate-apps-openyurt-io-v1beta1-yurtappset
          port: 443
      rules:
        - apiGroups:
            - apps.openyurt.io
          apiVersions:
            - v1beta1
          resources:
            - yurtappsets
          operations:
            - CREATE
            - UPDATE
          scope: "*"
      failurePolicy: Fail
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
      reinvocationPolicy: Never
    validating:
      name: vyurtappset.kb.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /validate-apps-openyurt-io-v1beta1-yurtappset
          port: 443
      rules:
        - apiGroups:
            - apps.openyurt.io
          apiVersions:
            - v1beta1
          resources:
            - yurtappsets
          operations:
            - CREATE
            - UPDATE
          scope: "*"
      failurePolicy: Fail
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
  yurtstaticset:
    controller: yurt-static-set-controller
    rules:
      - apiGroups:
          - ""
        resources:
          - podtemplates
        verbs:
          - create
    mutating:
      name: mutate.apps.v1alpha1.yurtstaticset.openyurt.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /mutate-apps-openyurt-io-v1alpha1-yurtstaticset
          port: 443
      rules:
        - apiGroups:
            - apps.openyurt.io
          apiVersions:
            - v1alpha1
          resources:
            - yurtstaticsets
          operations:
            - CREATE
            - UPDATE
          scope: "*"
      failurePolicy: Fail
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
      reinvocationPolicy: Never
    validating:
      name: validate.apps.v1alpha1.yurtstaticset.openyurt.io
      admissionReviewVersions:
        - v1
        - v1beta1
      clientConfig:
        service:
          name: yurt-manager-webhook-service
          path: /validate-apps-openyurt-io-v1alpha1-yurtstaticset
          port: 443
      rules:
        - apiGroups:
            - apps.openyurt.io
          apiVersions:
            - v1alpha1
          resources:
            - yurtstaticsets
          operations:
            - CREATE
            - UPDATE
          scope: "*"
      failurePolicy: Fail
      sideEffects: None
      matchPolicy: Equivalent
      namespaceSelector: {}
      objectSelector: {}
      timeoutSeconds: 10
upkeep:
  secret: yurt-manager-webhook-certs
  service: yurt-manager-webhook-service
  templateAnnotation: yurt-manager-template
  configurations:
    mutating: yurt-manager-mutating-webhook-configuration
    validating: yurt-manager-validating-webhook-configuration
  clusterRules:
    - apiGroups:
        - admissionregistration.k8s.io
      resources:
        - mutatingwebhookconfigurations
      resourceNames:
        - yurt-manager-mutating-webhook-configuration
      verbs:
        - get
        - list
        - patch
        - watch
    - apiGroups:
        - admissionregistration.k8s.io
      resources:
        - validatingwebhookconfigurations
      resourceNames:
        - yurt-manager-validating-webhook-configuration
      verbs:
        - get
        - list
        - patch
        - watch
    - apiGroups:
        - apiextensions.k8s.io
      resources:
        - customresourcedefinitions
      resourceNames:
        - nodepools.apps.openyurt.io
        - yurtappsets.apps.openyurt.io
      verbs:
        - get
        - list
        - patch
        - watch
  namespaceRules:
    - apiGroups:
        - ""
      resources:
        - secrets
      resourceNames:
        - yurt-manager-webhook-certs
      verbs:
        - get
        - update
locks:
  configmaps:
    rules:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - create
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
    rulesByName:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - get
          - update
          - watch
  configmapsleases:
    rules:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - create
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - create
    rulesByName:
      - apiGroups:
          - ""
        resources:
          - configmaps
        verbs:
          - get
          - update
          - watch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - get
          - update
          - watch
  endpoints:
    rules:
      - apiGroups:
          - ""
        resources:
          - endpoints
        verbs:
          - create
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
    rulesByName:
      - apiGroups:
          - ""
        resources:
          - endpoints
        verbs:
          - get
          - update
          - watch
  endpointsleases:
    rules:
      - apiGroups:
          - ""
        resources:
          - endpoints
        verbs:
          - create
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - create
    rulesByName:
      - apiGroups:
          - ""
        resources:
          - endpoints
        verbs:
          - get
          - update
          - watch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - get
          - update
          - watch
  leases:
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - create
    rulesByName:
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - get
          - update
          - watch
