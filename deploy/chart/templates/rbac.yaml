{{- if .Values.rbac.create }}
{{- with include "dbops.clusterRules" . | trim }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "dbops.sharedName" $ }}
  labels: {{- include "dbops.labels" $ | nindent 4 }}
rules: {{- . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "dbops.sharedName" $ }}
  labels: {{- include "dbops.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "dbops.sharedName" $ }}
subjects: {{- include "dbops.subjects" $ | nindent 2 }}
{{- end }}
{{- if (include "dbops.operations" . | fromYaml).enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "dbops.name" . }}-signing-key
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: [{{ include "dbops.name" . }}-signing-key], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "dbops.name" . }}-signing-key
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "dbops.name" . }}-signing-key
subjects: {{- include "dbops.subjects" . | nindent 2 }}
{{- end }}
{{- range .Values.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "dbops.sharedName" $ }}
  namespace: {{ . | quote }}
  labels: {{- include "dbops.labels" $ | nindent 4 }}
rules: {{- include "dbops.namespacedRules" $ | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "dbops.sharedName" $ }}
  namespace: {{ . | quote }}
  labels: {{- include "dbops.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "dbops.sharedName" $ }}
subjects: {{- include "dbops.subjects" $ | nindent 2 }}
{{- end }}
{{- end }}
