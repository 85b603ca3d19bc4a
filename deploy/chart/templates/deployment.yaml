{{- include "dbops.requireNamespaces" . }}
{{- $tls := .Values.temporal.tls }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "dbops.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: Recreate # workers of two releases must not share a task queue
  selector:
    matchLabels: {{- include "dbops.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "dbops.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "dbops.serviceAccount" . }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30 # the worker drains for at most 20
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: worker
          image: "{{ required "image.repository is required; docs/deployment.md says how to build the image" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - worker
            - --listen=:9090
            - --task-queue={{ .Values.taskQueue }}
            {{- with .Values.namespaces }}
            - --namespaces={{ join "," . }}
            {{- end }}
            {{- if .Values.watch }}
            - --watch
            {{- end }}
            {{- if .Values.managementCenters.enabled }}
            - --management-centers
            {{- end }}
          env:
            - name: TEMPORAL_ADDRESS
              value: {{ required "temporal.address is required, such as temporal-frontend.temporal:7233" .Values.temporal.address | quote }}
            - name: TEMPORAL_NAMESPACE
              value: {{ .Values.temporal.namespace | quote }}
            {{- with .Values.temporal.apiKey.secretName }}
            - name: TEMPORAL_API_KEY
              valueFrom:
                secretKeyRef: {name: {{ . | quote }}, key: {{ $.Values.temporal.apiKey.key | quote }}}
            {{- end }}
            {{- with .Values.webhook.secretName }}
            - name: DBOPS_WEBHOOK_URL
              valueFrom:
                secretKeyRef: {name: {{ . | quote }}, key: {{ $.Values.webhook.key | quote }}}
            {{- end }}
            {{- if or $tls.enabled $tls.serverName $tls.caSecretName $tls.clientSecretName }}
            - {name: TEMPORAL_TLS, value: "true"}
            {{- end }}
            {{- with $tls.serverName }}
            - {name: TEMPORAL_TLS_SERVER_NAME, value: {{ . | quote }}}
            {{- end }}
            {{- if $tls.caSecretName }}
            - {name: TEMPORAL_TLS_SERVER_CA_CERT_PATH, value: /tls/ca/ca.crt}
            {{- end }}
            {{- if $tls.clientSecretName }}
            - {name: TEMPORAL_TLS_CLIENT_CERT_PATH, value: /tls/client/tls.crt}
            - {name: TEMPORAL_TLS_CLIENT_KEY_PATH, value: /tls/client/tls.key}
            {{- end }}
            {{- with .Values.env }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: http, containerPort: 9090}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 10
            timeoutSeconds: 10
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $tls.caSecretName }}
            - {name: ca, mountPath: /tls/ca, readOnly: true}
            {{- end }}
            {{- if $tls.clientSecretName }}
            - {name: client, mountPath: /tls/client, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp # gRPC unpacks its native libraries here
          emptyDir: {sizeLimit: 64Mi}
        {{- with $tls.caSecretName }}
        - name: ca
          secret:
            secretName: {{ . | quote }}
            items: [{key: ca.crt, path: ca.crt}]
        {{- end }}
        {{- with $tls.clientSecretName }}
        - name: client
          secret: {secretName: {{ . | quote }}, defaultMode: 288} # 0440
        {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "dbops.selector" . | nindent 14 }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
