{{- if (.Values.ota).enabled -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: yurt-ota
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.otaLabels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurt-ota
  labels: {{- include "yurt-manager.otaLabels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete, get, list, watch]
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  {{- if .Values.ota.staticPods }}
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurt-ota
  labels: {{- include "yurt-manager.otaLabels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: yurt-ota
subjects:
  - kind: ServiceAccount
    name: yurt-ota
    namespace: {{ .Release.Namespace | quote }}
---
# A role cannot name a node. The token that a kubelet gives to a pod does, and the API server vouches for it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: yurt-ota-own-node
  labels: {{- include "yurt-manager.otaLabels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, pods/status]
        operations: [UPDATE, DELETE]
  matchConditions:
    - name: is-yurt-ota
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:yurt-ota'
  variables:
    - name: node
      expression: request.userInfo.?extra[?'authentication.kubernetes.io/node-name'][?0].orValue('')
  validations:
    - expression: variables.node != ''
      message: yurt-ota needs a token that is bound to a pod on a node
      reason: Forbidden
    - expression: oldObject.spec.?nodeName.orValue('') == variables.node
      message: yurt-ota may change only the pods of its own node
      reason: Forbidden
    # A write to the status can also carry labels, which would draw a Service's traffic to the node.
    - expression: object == null || object.metadata.?labels.orValue({}) == oldObject.metadata.?labels.orValue({})
      message: yurt-ota may not change the labels of a pod
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: yurt-ota-own-node
  labels: {{- include "yurt-manager.otaLabels" . | nindent 4 }}
spec:
  policyName: yurt-ota-own-node
  validationActions: [Deny]
{{- end }}
