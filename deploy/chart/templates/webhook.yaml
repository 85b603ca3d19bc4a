{{- $operations := include "dbops.operations" . | fromYaml }}
{{- if $operations.enabled }}
{{- $name := include "dbops.name" . }}
{{- $caBundle := "" }}
{{- if $operations.tls.secretName }}
{{- $caBundle = required "operations.tls.secretName needs operations.tls.caBundle" $operations.tls.caBundle | b64enc }}
{{- else }}
{{- $certificate := include "dbops.certificate" . | fromYaml }}
{{- $caBundle = get $certificate "ca.crt" }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-tls
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
type: kubernetes.io/tls
data: {{- toYaml $certificate | nindent 2 }}
{{- end }}
---
# The worker fills this in, so that rendering the chart again never changes the key. Schedules are signed with it, and outlast an uninstall.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-signing-key
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
spec:
  selector: {{- include "dbops.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ include "dbops.queueName" . }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
webhooks:
  - name: operations.dbops.dev
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 20
    clientConfig:
      service: {name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}, path: /admit}
      caBundle: {{ $caBundle }}
    rules:
      - {apiGroups: [dbops.dev], apiVersions: ["*"], resources: [operations, operations/status], operations: [CREATE, UPDATE, DELETE]}
    {{- with .Values.namespaces }}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
    {{- end }}
    matchConditions:
      - name: not-the-workers-own-change
        expression: request.operation == 'CREATE' || request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "dbops.serviceAccount" . }}'
      - name: not-deleting-a-finished-one
        expression: "!(request.operation == 'DELETE' && has(oldObject.status) && has(oldObject.status.finishedAt))"
  - name: logins.dbops.dev
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 20
    clientConfig:
      service: {name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}, path: /admit}
      caBundle: {{ $caBundle }}
    rules:
      - {apiGroups: [dbops.dev], apiVersions: ["*"], resources: [logins], operations: [CREATE, UPDATE]}
    objectSelector:
      matchLabels: {dbops.dev/task-queue: {{ .Values.taskQueue | quote }}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ include "dbops.queueName" . }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
webhooks:
  - name: evictions.dbops.dev
    admissionReviewVersions: [v1]
    failurePolicy: Ignore # a node must drain while dbops is away
    sideEffects: NoneOnDryRun
    timeoutSeconds: 28
    clientConfig:
      service: {name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}, path: /evict/{{ include "dbops.evictionToken" . }}}
      caBundle: {{ $caBundle }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/eviction], operations: [CREATE]}
    namespaceSelector:
      matchExpressions:
        {{- with .Values.namespaces }}
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
        {{- else }}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
        {{- end }}
    matchConditions:
      - name: not-the-workers-own
        expression: request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "dbops.serviceAccount" . }}'
{{- end }}
