# One Deployment in every shop. See what one gets: kubectl yurt render yas/storefront --pool harbour
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: storefront
spec:
  nodepoolSelector:
    matchLabels: { example.com/site: shop }
  # Any change below this line restarts the pods of every pool.
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          replicas: 1
          selector:
            matchLabels: { app: storefront }
          template:
            metadata:
              labels: { app: storefront }
            spec:
              containers:
                - name: web
                  image: nginx:1.28
                  ports:
                    - containerPort: 80
    workloadTweaks:
      # Large shops run more replicas.
      - nodepoolSelector:
          matchLabels: { example.com/size: large }
        tweaks:
          replicas: 3
      # One shop tries the next release.
      - pools: [village]
        tweaks:
          containerImages:
            - { name: web, targetImage: 'nginx:1.29' }
      # Every pool learns its own name.
      - nodepoolSelector: {}
        tweaks:
          patches:
            - operation: add
              path: /spec/template/spec/containers/0/env
              value:
                - { name: SITE, value: '{{nodepool-name}}' }
