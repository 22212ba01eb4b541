{{- if ((.Values.metrics).serviceMonitor).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: yurt-manager
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "yurt-manager.monitoringLabels" (list . .Values.metrics.serviceMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "yurt-manager.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: metrics
      path: /metrics
      # The rollout gauges name their DaemonSet's namespace, which the target's would otherwise replace.
      honorLabels: true
      {{- with .Values.metrics.serviceMonitor.interval }}
      interval: {{ . | quote }}
      {{- end }}
      relabelings:
        # The alerts select this job, which would otherwise be named after the Service.
        - action: replace
          targetLabel: job
          replacement: yurt-manager
{{- end }}
