{{/* A Deployment's selector cannot change, so these stay as OpenYurt's chart has them. */}}
{{- define "yurt-manager.selectorLabels" -}}
app.kubernetes.io/name: {{ .Values.nameOverride | default .Chart.Name | toString | trunc 63 | trimSuffix "-" | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "yurt-manager.labels" -}}
{{ include "yurt-manager.selectorLabels" . }}
{{ include "yurt-manager.releaseLabels" . }}
{{- end }}

{{/* Another name, so that the manager's Service and disruption budget do not select these pods. */}}
{{- define "yurt-manager.otaSelectorLabels" -}}
app.kubernetes.io/name: yurt-ota
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "yurt-manager.otaLabels" -}}
{{ include "yurt-manager.otaSelectorLabels" . }}
{{ include "yurt-manager.releaseLabels" . }}
{{- end }}

{{- define "yurt-manager.releaseLabels" -}}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | quote }}
{{- end }}
