{{- $enabled := include "yurt-manager.enabled" . | fromJson -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: yurt-manager
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicaCount }}
  selector:
    matchLabels: {{- include "yurt-manager.selectorLabels" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      labels: {{- include "yurt-manager.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: yurt-manager
      # A Service called "webhook" would otherwise set WEBHOOK_PORT.
      enableServiceLinks: false
      # The preStop sleep, the manager's drain of up to 30 s, and the release of its lock.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      {{- with include "yurt-manager.pullSecrets" . | fromJsonArray }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: yurt-manager
          image: {{ include "yurt-manager.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy | default "IfNotPresent" }}
          command: [/usr/local/bin/yurt-manager]
          args: {{- include "yurt-manager.args" . | nindent 12 }}
          {{- with include "yurt-manager.heapVariable" .Values.resources }}
          env: {{- . | nindent 12 }}
          {{- end }}
          ports:
            - name: webhook-server
              containerPort: {{ int .Values.ports.webhook }}
            - name: metrics
              containerPort: {{ int .Values.ports.metrics }}
            - name: health
              containerPort: {{ int .Values.ports.healthProbe }}
          startupProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 1
            timeoutSeconds: 2
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: { path: /readyz, port: health }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          lifecycle:
            # Webhook calls keep arriving until every API server has seen the pod leave the Service.
            preStop:
              sleep:
                seconds: 5
          {{- with .Values.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext: {{- include "yurt-manager.containerSecurity" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        # The manager copies its certificates here. In memory, no key reaches the node's disk.
        - name: tmp
          emptyDir:
            medium: Memory
            sizeLimit: 16Mi
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "yurt-manager.selectorLabels" . | nindent 14 }}
          # Pods that an update is about to remove do not count.
          matchLabelKeys: [pod-template-hash]
      tolerations:
        - { key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule }
        - { key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule }
        {{- if hasKey $enabled.controllers "node-life-cycle-controller" }}
        # The manager is what lifts this from a new node, so it could not otherwise start in a new cluster.
        - { key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule }
        {{- end }}
        {{- with .Values.tolerations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}

{{- if ne (toString (.Values.podDisruptionBudget).enabled) "false" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: yurt-manager
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "yurt-manager.labels" . | nindent 4 }}
spec:
  # Neither a single replica nor a broken one holds up a drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "yurt-manager.selectorLabels" . | nindent 6 }}
{{- end }}
