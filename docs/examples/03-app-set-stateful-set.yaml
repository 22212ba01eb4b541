# One StatefulSet, with a volume for each pod, in each of the named pools.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: stock
spec:
  pools: [harbour, village]
  workload:
    workloadTemplate:
      statefulSetTemplate:
        spec:
          replicas: 1
          # For DNS names, create a headless Service of this name.
          serviceName: stock
          selector:
            matchLabels: { app: stock }
          template:
            metadata:
              labels: { app: stock }
            spec:
              containers:
                - name: valkey
                  image: valkey/valkey:8
                  volumeMounts:
                    - { name: data, mountPath: /data }
          # The default StorageClass must be able to make volumes at each site.
          volumeClaimTemplates:
            - metadata:
                name: data
              spec:
                accessModes: [ReadWriteOnce]
                resources:
                  requests: { storage: 1Gi }
