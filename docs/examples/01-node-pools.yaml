# Two sites. A node joins one with: kubectl label node NAME apps.openyurt.io/nodepool=harbour
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: harbour
  # A YurtAppSet selects pools by these labels.
  labels:
    example.com/site: shop
    example.com/size: large
spec:
  type: Edge
  # These go to the pool's nodes.
  labels:
    example.com/region: north
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: village
  labels:
    example.com/site: shop
    example.com/size: small
spec:
  type: Edge
