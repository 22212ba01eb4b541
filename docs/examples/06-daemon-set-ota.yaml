# A new template is only offered: each node's owner chooses when to take it. See: kubectl yurt ota list ds/kiosk
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kiosk
  annotations:
    apps.openyurt.io/update-strategy: OTA
spec:
  updateStrategy:
    type: OnDelete
  selector:
    matchLabels: { app: kiosk }
  template:
    metadata:
      labels: { app: kiosk }
    spec:
      nodeSelector:
        openyurt.io/is-edge-worker: 'true'
      containers:
        - name: kiosk
          image: nginx:1.28
