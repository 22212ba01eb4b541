log: { level: 4 }
replicaCount: 1
nameOverride: ''
image: { registry: openyurt, repository: yurt-manager, tag: '', pullSecrets: [] }
ports: { metrics: 10271, healthProbe: 10272, webhook: 10273 }
controllers: '-nodelifecycle,*'
disableIndependentWebhooks: ''
leaderElectResourceName: cloud-yurt-manager
nodeServant:
  image: { registry: openyurt, repository: node-servant, tag: latest }
yurthub: { cacheAgents: '' }
extraArgs: []
resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { cpu: 2000m, memory: 1024Mi }
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{ key: node-role.kubernetes.io/control-plane, operator: Exists }]
