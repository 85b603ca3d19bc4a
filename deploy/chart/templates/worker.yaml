{{- include "dbops.requireNamespaces" . }}
{{- include "dbops.requireOperations" . }}
{{- $tls := .Values.temporal.tls }}
{{- $operations := include "dbops.operations" . | fromYaml }}
{{- $ownTemporal := not .Values.temporal.address }}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- if and $operations.enabled (not $operations.tls.secretName) }}
{{- $_ := set $annotations "checksum/certificate" (include "dbops.certificate" . | sha256sum) }}
{{- end }}
apiVersion: apps/v1
{{- /* A Deployment would start a deleted pod's successor at once, and two servers would share one database file. */}}
kind: {{ ternary "StatefulSet" "Deployment" $ownTemporal }}
metadata:
  name: {{ include "dbops.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
spec:
  replicas: {{ kindIs "invalid" .Values.replicas | ternary (ternary 1 2 $ownTemporal) .Values.replicas }}
  {{- if $ownTemporal }}
  serviceName: {{ include "dbops.name" . }}
  podManagementPolicy: Parallel # so that an upgrade also replaces a pod that is not Ready
  volumeClaimTemplates:
    - apiVersion: v1 # Kubernetes would add these two, which Argo CD's server-side apply takes for drift
      kind: PersistentVolumeClaim
      metadata: {name: temporal}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: {{ .Values.temporal.server.storage | quote }}}
        {{- with .Values.temporal.server.storageClassName }}
        storageClassName: {{ . | quote }}
        {{- end }}
  {{- else }}
  strategy:
    type: Recreate # workers of two releases must not share a task queue
  {{- end }}
  selector:
    matchLabels: {{- include "dbops.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "dbops.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "dbops.serviceAccount" . }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30 # the worker drains for at most 20
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- if $ownTemporal }}
      initContainers:
        - name: temporal
          restartPolicy: Always # a sidecar, which stops only after the worker has drained
          image: {{ .Values.temporal.server.image | quote }}
          command: [temporal, server, start-dev]
          args:
            - --ip=127.0.0.1 # Temporal has no login, so nothing outside the pod may reach it
            - --namespace={{ .Values.temporal.namespace }}
            - --db-filename=/data/temporal.db
            - --sqlite-pragma=journal_mode=WAL
            - --sqlite-pragma=synchronous=FULL
            - --dynamic-config-value=history.transferProcessorMaxPollRPS=1000
          env:
            - {name: USER, value: temporal} # the server fails without a name for its user id
            - {name: HOME, value: /data}
            - {name: SQLITE_TMPDIR, value: /data}
          resources: {{- toYaml .Values.temporal.server.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: temporal, mountPath: /data}
      {{- end }}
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
            {{- if $operations.enabled }}
            - --service={{ .Release.Namespace }}/{{ include "dbops.name" . }}
            - --keep-operations={{ $operations.keep }}
            {{- end }}
            {{- if or $operations.required $ownTemporal }}
            - --require-operations
            {{- end }}
            {{- if $ownTemporal }}
            - --retention={{ .Values.temporal.server.retention }}
            {{- end }}
            {{- if .Values.watch }}
            - --watch
            {{- end }}
            {{- if .Values.managementCenters.enabled }}
            - --management-centers
            {{- end }}
          env:
            - name: TEMPORAL_ADDRESS
              value: {{ .Values.temporal.address | default "127.0.0.1:7233" | quote }}
            - name: TEMPORAL_NAMESPACE
              value: {{ .Values.temporal.namespace | quote }}
            {{- if $operations.enabled }}
            - {name: DBOPS_EVICTION_TOKEN, value: {{ include "dbops.evictionToken" . | quote }}}
            {{- end }}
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
            {{- if $operations.enabled }}
            - {name: https, containerPort: 10250}
            {{- end }}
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
            periodSeconds: 5
            timeoutSeconds: 10
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $operations.enabled }}
            - {name: service, mountPath: /tls/service, readOnly: true}
            {{- end }}
            {{- if $tls.caSecretName }}
            - {name: ca, mountPath: /tls/ca, readOnly: true}
            {{- end }}
            {{- if $tls.clientSecretName }}
            - {name: client, mountPath: /tls/client, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp # gRPC unpacks its native libraries here
          emptyDir: {sizeLimit: 64Mi}
        {{- if $operations.enabled }}
        - name: service
          secret: {secretName: {{ $operations.tls.secretName | default (printf "%s-tls" (include "dbops.name" .)) | quote }}, defaultMode: 288}
        {{- end }}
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
