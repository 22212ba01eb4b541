{{/*
`helm upgrade --reuse-values` replaces values.yaml with the last chart's, which may be OpenYurt's. So wherever a
template reads a value that only this chart has, it allows for its absence.
*/}}

{{/* Not empty if the values name OpenYurt's image or a mirror of it, which cannot run under this chart's roles. */}}
{{- define "yurt-manager.namesOpenYurtImage" -}}
{{- $name := printf "%v/%v" .Values.image.registry .Values.image.repository }}
{{- if regexMatch "(^|/)openyurt/yurt-manager$" $name }}true{{ end }}
{{- end }}

{{- define "yurt-manager.imageName" -}}
{{ list (.registry | default "" | trimSuffix "/") .repository | compact | join "/" }}:{{ .tag }}
{{- end }}

{{- define "yurt-manager.image" -}}
{{- $image := dict "registry" "localhost" "repository" "yurt-manager" }}
{{- if not (include "yurt-manager.namesOpenYurtImage" .) }}
  {{- $image = deepCopy .Values.image }}
{{- else if .Release.IsUpgrade }}
  {{- /* The upgrade takes the running manager's rights away, so it must not start on a guess. */}}
  {{- fail "image: the values name OpenYurt's image, which cannot run under this chart's roles; set image.registry, image.repository and image.tag" }}
{{- end }}
{{- include "yurt-manager.imageName" (set $image "tag" ($image.tag | default .Chart.AppVersion)) }}
{{- end }}

{{- define "yurt-manager.pullSecrets" -}}
{{- $secrets := list }}
{{- range .Values.image.pullSecrets }}
  {{- $secrets = append $secrets (ternary (dict "name" .) . (kindIs "string" .)) }}
{{- end }}
{{- toJson $secrets }}
{{- end }}

{{- define "yurt-manager.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
{{- end }}

{{/* A Kubernetes quantity of bytes, in whole MiB. */}}
{{- define "yurt-manager.mebibytes" -}}
{{- $text := toString . }}
{{- $suffix := regexFind "[A-Za-z]*$" $text }}
{{- $units := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "P" 1e15 "E" 1e18 "Ki" 0x1p10 "Mi" 0x1p20 "Gi" 0x1p30 "Ti" 0x1p40 "Pi" 0x1p50 "Ei" 0x1p60 }}
{{- divf (mulf (trimSuffix $suffix $text) (get $units $suffix)) 0x1p20 | int64 }}
{{- end }}

{{/*
The variable that fits V8's heap into these resources, or nothing if they set no memory limit.
The rest is for Node itself, the young generation and buffers.
*/}}
{{- define "yurt-manager.heapVariable" -}}
{{- $limit := include "yurt-manager.mebibytes" (dig "memory" 0 ((. | default dict).limits | default dict) | default 0) | int64 }}
{{- if gt $limit 0 -}}
- name: NODE_OPTIONS
  value: --max-old-space-size={{ max (sub (div (mul $limit 3) 4) 48) (div $limit 4) 1 }}
{{- end }}
{{- end }}

{{/* Fails if `args`, the value called `name`, has a flag in `reserved`, which maps each to what to do instead. */}}
{{- define "yurt-manager.refuseReserved" -}}
{{- range .args }}
  {{- $flag := regexFind "^--[^=\\s]+" . }}
  {{- with get $.reserved $flag }}
    {{- fail (printf "%s: %s would disagree with the rest of the chart; %s" $.name $flag .) }}
  {{- end }}
{{- end }}
{{- end }}
