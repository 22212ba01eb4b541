{{- if (.Values.ota).enabled }}
{{- $ota := .Values.ota }}
{{- $port := $ota.port | default 10267 | int }}
{{- $reserved := dict
  "--node-name" "each copy serves its own node"
  "--bind-address" "the chart serves on loopback only"
  "--serve-port" "set the value ota.port"
  "--state-dir" "set the value ota.stateDir"
  "--manifest-dir" "set the value ota.manifestDir"
}}
{{- include "yurt-manager.refuseReserved" (dict "name" "ota.extraArgs" "args" $ota.extraArgs "reserved" $reserved) }}
{{- $stateDir := $ota.stateDir | default "/var/lib/yurt-ota" | clean }}
{{- $manifestDir := $ota.manifestDir | default "/etc/kubernetes/manifests" | clean }}
{{- if hasPrefix (printf "%s/" $manifestDir) (printf "%s/" $stateDir) }}
  {{- fail "ota.stateDir: must be outside ota.manifestDir, whose files the kubelet takes for pods" }}
{{- end -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: yurt-ota
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.otaLabels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "yurt-manager.otaSelectorLabels" . | nindent 6 }}
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: {{ $ota.maxUnavailable | default "25%" }}
  template:
    metadata:
      labels: {{- include "yurt-manager.otaLabels" . | nindent 8 }}
    spec:
      serviceAccountName: yurt-ota
      # The only way to the node's loopback address.
      hostNetwork: true
      enableServiceLinks: false
      # The kubelet creates host folders for root, and fsGroup does not apply to them.
      # With no capabilities, root can use only what it owns among the mounts below.
      securityContext:
        runAsUser: 0
        runAsGroup: 0
        seccompProfile:
          type: RuntimeDefault
      {{- with include "yurt-manager.pullSecrets" . | fromJsonArray }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: yurt-ota
          image: {{ include "yurt-manager.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy | default "IfNotPresent" }}
          command: [/usr/local/bin/yurt-ota]
          args:
            - --node-name=$(NODE_NAME)
            - --serve-port={{ $port }}
            - --v={{ int (.Values.log).level }}
            {{- with $ota.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            {{- with include "yurt-manager.heapVariable" $ota.resources }}
            {{- . | nindent 12 }}
            {{- end }}
          startupProbe:
            httpGet: { host: 127.0.0.1, path: /healthz, port: {{ $port }} }
            periodSeconds: 1
            timeoutSeconds: 2
            failureThreshold: 120
          livenessProbe:
            httpGet: { host: 127.0.0.1, path: /healthz, port: {{ $port }} }
            periodSeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { host: 127.0.0.1, path: /readyz, port: {{ $port }} }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- with $ota.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext: {{- include "yurt-manager.containerSecurity" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: state
              mountPath: /var/lib/yurt-ota
            {{- if $ota.staticPods }}
            - name: manifests
              mountPath: /etc/kubernetes/manifests
            {{- end }}
      volumes:
        - name: state
          hostPath:
            path: {{ quote $stateDir }}
            type: DirectoryOrCreate
        {{- if $ota.staticPods }}
        - name: manifests
          hostPath:
            path: {{ quote $manifestDir }}
            type: DirectoryOrCreate
        {{- end }}
      tolerations:
        - operator: Exists
      nodeSelector: {{- merge (dict) ($ota.nodeSelector | default dict) (dict "kubernetes.io/os" "linux") | toYaml | nindent 8 }}
      {{- with $ota.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
{{- end }}
