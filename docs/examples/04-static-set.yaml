# Updates the static pod "gateway" on the nodes that already run it from /etc/kubernetes/manifests/gateway.yaml.
# The name and namespace in that file must be this set's.
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtStaticSet
metadata:
  name: gateway
spec:
  # The file's name, without .yaml.
  staticPodManifest: gateway
  upgradeStrategy:
    # With OTA instead, each node's owner chooses when.
    type: AdvancedRollingUpdate
    maxUnavailable: 2
  template:
    metadata:
      labels: { app: gateway }
    spec:
      hostNetwork: true
      containers:
        - name: gateway
          image: nginx:1.28
          # The default here is Always, with which an offline node could not restart the container.
          imagePullPolicy: IfNotPresent
