{{/* The manager's flags, as a YAML list. */}}
{{- define "yurt-manager.args" -}}
{{- $reserved := dict
  "--controllers" "set the value controllers"
  "--disable-independent-webhooks" "set the value disableIndependentWebhooks"
  "--leader-elect-resource-name" "set the value leaderElectResourceName"
  "--leader-elect-resource-lock" "set the value leaderElectResourceLock"
  "--leader-elect-resource-namespace" "the lock is in the release's namespace"
  "--working-namespace" "install the release in that namespace"
  "--metrics-addr" "set the value ports.metrics"
  "--health-probe-addr" "set the value ports.healthProbe"
  "--webhook-port" "set the value ports.webhook"
}}
{{- $extra := .Values.extraArgs | default list }}
{{- include "yurt-manager.refuseReserved" (dict "name" "extraArgs" "args" $extra "reserved" $reserved) }}
{{- range $extra }}
  {{- if regexMatch "^--leader-elect=(0|f|F|false|FALSE|False)$" . }}
    {{- fail (printf "extraArgs: %s would let two pods act at once, as even one replica has two during an update" .) }}
  {{- end }}
{{- end }}

{{- $ports := .Values.ports }}
{{- if ne (list (int $ports.metrics) (int $ports.healthProbe) (int $ports.webhook) | uniq | len) 3 }}
  {{- fail "ports: metrics, healthProbe and webhook must differ" }}
{{- end }}
{{- $args := list
  (printf "--working-namespace=%s" .Release.Namespace)
  (printf "--metrics-addr=:%d" (int $ports.metrics))
  (printf "--health-probe-addr=:%d" (int $ports.healthProbe))
  (printf "--webhook-port=%d" (int $ports.webhook))
  (printf "--v=%d" (int (.Values.log).level))
}}
{{- $optional := dict
  "controllers" .Values.controllers
  "disable-independent-webhooks" .Values.disableIndependentWebhooks
  "leader-elect-resource-name" .Values.leaderElectResourceName
  "leader-elect-resource-lock" .Values.leaderElectResourceLock
}}
{{- with (.Values.nodeServant).image }}
  {{- $_ := set $optional "node-servant-image" (include "yurt-manager.imageName" .) }}
{{- end }}
{{- range $flag, $value := $optional }}
  {{- if $value }}
    {{- $args = append $args (printf "--%s=%s" $flag (join "," $value)) }}
  {{- end }}
{{- end }}
{{- toYaml (concat $args $extra) }}
{{- end }}
