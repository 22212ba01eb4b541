{{- $selector := dict "app.kubernetes.io/name" .Chart.Name "app.kubernetes.io/instance" .Release.Name | toJson -}}
apiVersion: apps/v1
kind: Deployment
metadata: { name: yurt-manager }
spec:
  replicas: {{ .Values.replicaCount }}
  selector: { matchLabels: {{ $selector }} }
  template:
    metadata: { labels: {{ $selector }} }
    spec:
      serviceAccountName: yurt-manager
      containers:
        - name: yurt-manager
          image: openyurt/yurt-manager:v1.7.0
          command: [/usr/local/bin/yurt-manager]
          ports:
            - { name: webhook-server, containerPort: 10273 }
            - { name: metrics, containerPort: 10271 }
            - { name: health, containerPort: 10272 }
          livenessProbe: { httpGet: { path: /healthz, port: 10272 }, initialDelaySeconds: 60 }
          readinessProbe: { httpGet: { path: /readyz, port: 10272 }, initialDelaySeconds: 60 }
---
apiVersion: v1
kind: Service
metadata: { name: yurt-manager-webhook-service }
spec:
  selector: {{ $selector }}
  ports:
    - { name: https, port: 443, targetPort: 10273 }
    - { name: metrics, port: 10271, targetPort: 10271 }
---
apiVersion: v1
kind: Secret
metadata: { name: yurt-manager-webhook-certs }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: yurt-hub-cfg
  labels: { openyurt.io/configmap-name: yurt-hub-cfg }
data:
  cache_agents: {{ quote .Values.yurthub.cacheAgents }}
  servicetopology: ""
  discardcloudservice: ""
  masterservice: ""

{{- range list "yurt-manager" "yurt-manager-nodepool-controller" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: {{ . }} }
{{- end }}

{{- $manager := dict "kind" "ServiceAccount" "name" "yurt-manager" "namespace" .Release.Namespace }}
{{- range list
  (list "ClusterRole" "yurt-manager-basecontroller" "yurt-manager-controller-role-binding" $manager)
  (list "ClusterRole" "yurt-manager-webhook" "yurt-manager-webhook-role-binding" $manager)
  (list "Role" "yurt-manager-webhook" "yurt-manager-webhook-role-binding" $manager)
  (list "ClusterRole" "yurt-manager-nodepool-controller" "yurt-manager-nodepool-controller-binding" (merge (dict "name" "yurt-manager-nodepool-controller") $manager))
  (list "ClusterRole" "yurt-hub" "yurt-hub" (dict "kind" "Group" "name" "system:nodes"))
  (list "ClusterRole" "yurt-hub-bootstrap" "yurt-hub-bootstrap" (dict "kind" "Group" "name" "system:bootstrappers"))
  (list "ClusterRole" "yurt-hub-multiplexer" "yurt-hub-multiplexer-binding" (dict "kind" "Group" "name" "openyurt:multiplexer"))
}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ index . 0 }}
metadata: { name: {{ index . 1 }} }
{{- if ne (index . 1) "yurt-hub-multiplexer" }}
rules: [{ apiGroups: [apps.openyurt.io], resources: [nodepools], verbs: [get] }]
{{- else }}
rules: []
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ index . 0 }}Binding
metadata: { name: {{ index . 2 }} }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ index . 0 }}, name: {{ index . 1 }} }
subjects: [{{ toJson (index . 3) }}]
{{- end }}

{{- range $kind, $verb := dict "mutating" "mutate" "validating" "validate" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ title $kind }}WebhookConfiguration
metadata: { name: yurt-manager-{{ $kind }}-webhook-configuration }
webhooks:
  {{- $initial := substr 0 1 $verb }}
  {{- range list
    (list (print $verb ".core.v1.node.openyurt.io") "" "v1" "node")
    (list (print $initial ".v1beta2.nodepool.kb.io") "apps.openyurt.io" "v1beta2" "nodepool")
    (list (print $initial "yurtappset.kb.io") "apps.openyurt.io" "v1beta1" "yurtappset")
    (list (print $verb ".apps.v1alpha1.yurtstaticset.openyurt.io") "apps.openyurt.io" "v1alpha1" "yurtstaticset")
    (list (print $verb ".gateway.v1beta1.raven.openyurt.io") "raven.openyurt.io" "v1beta1" "gateway")
  }}
  {{- $group := index . 1 }}
  - name: {{ index . 0 }}
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ empty $group | ternary "Ignore" "Fail" }}
    rules:
      - apiGroups: [{{ quote $group }}]
        apiVersions: [{{ index . 2 }}]
        resources: [{{ index . 3 }}s]
        operations: [CREATE, UPDATE]
    clientConfig:
      service:
        name: yurt-manager-webhook-service
        namespace: {{ $.Release.Namespace }}
        path: /{{ $verb }}-{{ $group | default "core.openyurt.io" | replace "." "-" }}-{{ index . 2 }}-{{ index . 3 }}
  {{- end }}
{{- end }}
