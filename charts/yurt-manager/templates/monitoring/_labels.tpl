{{/* Takes the root context and an object's extra labels, which win: a selector may ask for any key. */}}
{{- define "yurt-manager.monitoringLabels" -}}
{{- $labels := include "yurt-manager.labels" (first .) | fromYaml }}
{{- range $extra := rest . }}
{{- range $key, $value := $extra }}
{{- $_ := set $labels $key (toString $value) }}
{{- end }}
{{- end }}
{{- toYaml $labels }}
{{- end }}
