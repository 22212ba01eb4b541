{{- if ((.Values.metrics).dashboard).enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: yurt-manager-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "yurt-manager.monitoringLabels" (list . (dict "grafana_dashboard" "1") .Values.metrics.dashboard.labels) | nindent 4 }}
data:
  yurt-manager.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
