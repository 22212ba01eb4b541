{{/* What hack/generate took from the definitions of the controllers and webhooks. Read it with fromYaml. */}}
{{- define "yurt-manager.definitions" -}}
{{ .Files.Get "generated/definitions.yaml" }}
{{- end }}

{{/* The items of a list flag, given as the flag's text or as a YAML list. Read them with fromJsonArray. */}}
{{- define "yurt-manager.items" -}}
{{- $items := list }}
{{- if . }}
  {{- range splitList "," (join "," .) }}
    {{- $items = append $items (regexReplaceAll "^\"(.*)\"$" . "${1}") }}
  {{- end }}
{{- end }}
{{- toJson $items }}
{{- end }}

{{/*
The definitions of the controllers and webhooks that the values turn on. Read them with fromJson.
This is the manager's own grammar, and it refuses what the manager would refuse.
*/}}
{{- define "yurt-manager.enabled" -}}
{{- $definitions := include "yurt-manager.definitions" . | fromYaml }}
{{- $items := include "yurt-manager.items" (.Values.controllers | default $definitions.defaults.controllers) | fromJsonArray }}

{{- $wanted := dict }}
{{- range $item := without $items "*" }}
  {{- $name := get $definitions.controllerNames (trimPrefix "-" $item) }}
  {{- if not $name }}
    {{- fail (printf "controllers: %q is not a known controller; write NAME, -NAME or *, separated by commas alone" $item) }}
  {{- end }}
  {{- if not (hasKey $wanted $name) }}
    {{- $_ := set $wanted $name (not (hasPrefix "-" $item)) }}
    {{- if and (get $wanted $name) (not (hasKey $definitions.controllers $name)) }}
      {{- fail (printf "controllers: %q is not implemented" $item) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $controllers := dict }}
{{- range $name, $controller := $definitions.controllers }}
  {{- if dig $name (has "*" $items) $wanted }}
    {{- $_ := set $controllers $name $controller }}
  {{- end }}
{{- end }}

{{- $disabled := include "yurt-manager.items" .Values.disableIndependentWebhooks | fromJsonArray }}
{{- $webhooks := dict }}
{{- range $name, $webhook := $definitions.webhooks }}
  {{- $isOn := not (or (has "*" $disabled) (has $name $disabled)) }}
  {{- if $webhook.controller }}
    {{- $isOn = hasKey $controllers $webhook.controller }}
  {{- end }}
  {{- if $isOn }}
    {{- $_ := set $webhooks $name $webhook }}
  {{- end }}
{{- end }}
{{- toJson (dict "controllers" $controllers "webhooks" $webhooks) }}
{{- end }}
