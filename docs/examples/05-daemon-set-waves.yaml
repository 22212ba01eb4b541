# Rolls out canaries first, at night, and passes over offline nodes. Preview: kubectl yurt rollout plan ds/agent
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations:
    apps.openyurt.io/update-strategy: AdvancedRollingUpdate
    apps.openyurt.io/max-unavailable: 10%
    # Nodes with this label go first, and the rest 30 minutes after them.
    yurt-manager/waves: canary=true
    yurt-manager/soak: 30m
    # The same annotation on a NodePool or a Node overrides this one.
    yurt-manager/window: Mon-Fri 22:00-04:00 Europe/Berlin
    # The old pod runs until the new image is on the node.
    yurt-manager/pre-pull: 'true'
spec:
  # Leaves the replacing of pods to the manager.
  updateStrategy:
    type: OnDelete
  selector:
    matchLabels: { app: agent }
  template:
    metadata:
      labels: { app: agent }
    spec:
      nodeSelector:
        openyurt.io/is-edge-worker: 'true'
      containers:
        - name: agent
          image: prom/node-exporter:v1.9.1
