image:
  # No image is published. Build one with hack/image, push it to your registry, and name that here.
  registry: localhost
  repository: yurt-manager
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Secrets in the release's namespace, each as NAME or {name: NAME}.
  pullSecrets: []

replicaCount: 2

# Which controllers run: NAME turns one on, -NAME turns it off, and * turns on the rest. The first mention counts.
# The roles grant only what these controllers need. Empty means the manager's default, which is the list below.
# Keep -nodelifecycle unless kube-controller-manager's is off: only one of the two may run.
controllers: "-nodelifecycle,*"

# Webhooks to turn off, separated by commas: node, pod, endpoints, endpointslice, or * for all four.
# The others are on exactly when their controller is.
disableIndependentWebhooks: ""

# The lock of the leader election, in the release's namespace.
leaderElectResourceName: cloud-yurt-manager
# leases, configmaps, endpoints, configmapsleases or endpointsleases.
leaderElectResourceLock: leases

log:
  # 0 to 3 is info, 4 and 5 debug, and more is trace.
  level: 0

# More flags for the manager. Those on which the roles, the Service or the probes depend are refused here.
extraArgs: []

# Replaces the label app.kubernetes.io/name. The names of objects are fixed.
nameOverride: ""

ports:
  metrics: 10271
  healthProbe: 10272
  webhook: 10273

# The heap's limit follows limits.memory.
resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    cpu: 2000m
    memory: 1024Mi

# Where no node has this label, set affinity to null and keep the manager off edge nodes with nodeSelector.
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - key: node-role.kubernetes.io/control-plane
              operator: Exists
nodeSelector: {}
# Added to those for the control plane's taints.
tolerations: []
priorityClassName: ""
podAnnotations: {}

podDisruptionBudget:
  enabled: true

# The first two need the Prometheus Operator's CRDs.
metrics:
  serviceMonitor:
    enabled: false
    # Empty means Prometheus's own.
    interval: ""
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    labels: {}

# yurt-ota on each node's loopback address. Leave it off where YurtHub runs, which has the same port.
ota:
  enabled: false
  port: 10267
  # A folder on the node, created if it is missing. It must belong to root.
  stateDir: /var/lib/yurt-ota
  # Lets yurt-ota replace the files in manifestDir, and read ConfigMaps.
  staticPods: false
  manifestDir: /etc/kubernetes/manifests
  # For updates of yurt-ota itself. Nodes that are offline count against it.
  maxUnavailable: 25%
  nodeSelector: {}
  priorityClassName: ""
  extraArgs: []
  resources:
    requests:
      cpu: 10m
      memory: 96Mi
    limits:
      memory: 256Mi

yurthub:
  # YurtHub's ConfigMap and roles. Turn this off where another release owns them, or where no YurtHub runs.
  create: true
  # User agents, separated by commas, whose requests YurtHub caches besides its default ones.
  cacheAgents: ""

# The image of the workers that update a YurtStaticSet's pods. It becomes --node-servant-image.
nodeServant:
  image:
    registry: openyurt
    repository: node-servant
    tag: latest
