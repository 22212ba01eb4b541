{{- $definitions := include "yurt-manager.definitions" . | fromYaml }}
{{- $enabled := include "yurt-manager.enabled" . | fromJson -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: yurt-manager
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}

{{- /* A binding's roleRef cannot change, so a binding that OpenYurt's chart also has keeps its role's name. */}}
{{- $rules := list }}
{{- range concat (values $enabled.controllers) (values $enabled.webhooks) }}
  {{- $rules = concat $rules .rules }}
{{- end }}
{{- include "yurt-manager.grant" (dict "root" . "kind" "ClusterRole" "name" "yurt-manager-basecontroller" "binding" "yurt-manager-controller-role-binding" "rules" $rules) }}

{{- /* Needed with every webhook off too: the manager is what removes their entries. */}}
{{- range $kind, $rules := dict "ClusterRole" $definitions.upkeep.clusterRules "Role" $definitions.upkeep.namespaceRules }}
  {{- include "yurt-manager.grant" (dict "root" $ "kind" $kind "name" "yurt-manager-webhook" "binding" "yurt-manager-webhook-role-binding" "rules" $rules) }}
{{- end }}

{{- $lockType := .Values.leaderElectResourceLock | default $definitions.defaults.lockType | toString }}
{{- $lockName := .Values.leaderElectResourceName | default $definitions.defaults.lockName | toString }}
{{- if not (hasKey $definitions.locks $lockType) }}
  {{- fail (printf "leaderElectResourceLock: %q is not one of %s" $lockType (keys $definitions.locks | sortAlpha | join ", ")) }}
{{- end }}
{{- $lock := get $definitions.locks $lockType }}
{{- $rules = $lock.rules }}
{{- range $lock.rulesByName }}
  {{- $rules = append $rules (set . "resourceNames" (list $lockName)) }}
{{- end }}
{{- include "yurt-manager.grant" (dict "root" . "kind" "Role" "name" "yurt-manager-leader-election" "binding" "yurt-manager-leader-election-binding" "rules" $rules) }}
