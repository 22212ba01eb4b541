{{- if ((.Values.metrics).prometheusRule).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: yurt-manager
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "yurt-manager.monitoringLabels" (list . .Values.metrics.prometheusRule.labels) | nindent 4 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | trim | nindent 2 }}
{{- end }}
