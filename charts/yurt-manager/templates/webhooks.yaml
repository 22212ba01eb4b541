{{- $definitions := include "yurt-manager.definitions" . | fromYaml }}
{{- $enabled := include "yurt-manager.enabled" . | fromJson }}
{{- $names := $definitions.upkeep }}
{{- $ownLabel := "yurt-manager/webhook-service" -}}
# The manager fills this. With no `data` here, an upgrade leaves what it wrote.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $names.secret }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $names.service }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}
    {{ $ownLabel }}: "true"
spec:
  selector: {{- include "yurt-manager.selectorLabels" . | nindent 4 }}
  ports:
    - name: https
      port: 443
      targetPort: {{ .Values.ports.webhook }}
    - name: metrics
      port: {{ .Values.ports.metrics }}
      targetPort: {{ .Values.ports.metrics }}

{{- range $kind, $configuration := $names.configurations }}
  {{- $all := list }}
  {{- $live := list }}
  {{- range $name, $webhook := $definitions.webhooks }}
    {{- with get $webhook $kind }}
      {{- $_ := set .clientConfig.service "namespace" $.Release.Namespace }}
      {{- /* The update that takes the last replica out of the Service would wait for that replica's answer. */}}
      {{- if has $name (list "endpoints" "endpointslice") }}
        {{- $_ := set .objectSelector "matchExpressions" (list (dict "key" $ownLabel "operator" "DoesNotExist")) }}
      {{- end }}
      {{- $all = append $all . }}
      {{- if hasKey $enabled.webhooks $name }}
        {{- $live = append $live . }}
      {{- end }}
    {{- end }}
  {{- end }}
---
# The manager adds `caBundle`, and rebuilds the entries from the annotation, which also lists those that are off.
apiVersion: admissionregistration.k8s.io/v1
kind: {{ title $kind }}WebhookConfiguration
metadata:
  name: {{ $configuration }}
  labels: {{- include "yurt-manager.labels" $ | nindent 4 }}
  annotations:
    {{ $names.templateAnnotation }}: {{ toJson $all | quote }}
webhooks: {{- toYaml $live | nindent 2 }}
{{- end }}
