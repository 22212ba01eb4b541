{{- /* OpenYurt's chart owns these, so an upgrade to a chart without them would delete them and break every YurtHub. */}}
{{- if ne (toString (.Values.yurthub).create) "false" -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: yurt-hub-cfg
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}
    openyurt.io/configmap-name: yurt-hub-cfg
data:
  cache_agents: {{ (.Values.yurthub).cacheAgents | default "" | join "," | quote }}
  servicetopology: ""
  discardcloudservice: ""
  masterservice: ""
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurt-hub
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [endpoints]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [yurt-coordinator-yurthub-certs]
    verbs: [list, watch]
  - apiGroups: [apps.openyurt.io]
    resources: [nodebuckets, nodepools]
    verbs: [list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, update]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurt-hub-bootstrap
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}
rules:
  - apiGroups: [apps.openyurt.io]
    resources: [nodepools]
    verbs: [get]
---
# A controller writes this role's rules. With no `rules` here, Helm neither owns nor resets them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurt-hub-multiplexer
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}

{{- range list
  (dict "name" "yurt-hub" "role" "yurt-hub" "group" "system:nodes")
  (dict "name" "yurt-hub-bootstrap" "role" "yurt-hub-bootstrap" "group" "system:bootstrappers")
  (dict "name" "yurt-hub-multiplexer-binding" "role" "yurt-hub-multiplexer" "group" "openyurt:multiplexer")
}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .name }}
  labels: {{- include "yurt-manager.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ .role }}
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: {{ .group }}
{{- end }}
{{- end }}
