# Which controllers run: NAME turns one on, -NAME turns it off, and * turns on the rest. The first mention counts.
# The roles grant only what these controllers need. Empty means the manager's default, which is the list below.
controllers: "-nodelifecycle,*"

# Webhooks to turn off, separated by commas: node, pod, endpoints, endpointslice, or * for all four.
disableIndependentWebhooks: ""

# The lock of the leader election, in the release's namespace.
leaderElectResourceName: cloud-yurt-manager
# leases, configmaps, endpoints, configmapsleases or endpointsleases.
leaderElectResourceLock: leases

# Replaces the label app.kubernetes.io/name. The names of objects are fixed.
nameOverride: ""

ports:
  metrics: 10271
  healthProbe: 10272
  webhook: 10273
