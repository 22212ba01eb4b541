{{/* Generated rules, which name one resource each, with those for the same objects merged. */}}
{{- define "yurt-manager.mergedRules" -}}
{{- $merged := dict }}
{{- range . }}
  {{- $key := concat .apiGroups .resources (.resourceNames | default list) | join " " }}
  {{- $verbs := concat .verbs (dig $key "verbs" list $merged) | uniq | sortAlpha }}
  {{- $_ := set $merged $key (set (deepCopy .) "verbs" $verbs) }}
{{- end }}
{{- $rules := list }}
{{- range $merged }}
  {{- $rules = append $rules . }}
{{- end }}
{{- toYaml $rules }}
{{- end }}

{{/* A role and its binding to the manager's account. Takes root, kind (Role or ClusterRole), name, binding and rules. */}}
{{- define "yurt-manager.grant" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata:
  name: {{ .name }}
  {{- if eq .kind "Role" }}
  namespace: {{ .root.Release.Namespace | quote }}
  {{- end }}
  labels: {{- include "yurt-manager.labels" .root | nindent 4 }}
rules: {{- include "yurt-manager.mergedRules" .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata:
  name: {{ .binding }}
  {{- if eq .kind "Role" }}
  namespace: {{ .root.Release.Namespace | quote }}
  {{- end }}
  labels: {{- include "yurt-manager.labels" .root | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: yurt-manager
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
