{{- /* The roles for people. Bind them in a namespace with a RoleBinding. None may accept a hazard or ignore a window. */}}
{{- $operations := include "dbops.operations" . | fromYaml }}
{{- if and $operations.enabled .Values.rbac.create }}
{{- $name := include "dbops.name" . }}
{{- $read := list "get" "list" "watch" }}
{{- $roles := dict
  "viewer" (dict "operations" $read "databases" (list "describe"))
  "operator" (dict "operations" (concat $read (list "create" "update" "patch" "delete")) "databases" (concat (list "describe" "cancel") (.Files.Get "verbs.txt" | trim | splitList "\n")))
  "approver" (dict "operations" (append $read "patch") "databases" (list "describe" "approve" "cancel")) }}
{{- range $role, $verbs := $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "dbops.queueName" $ }}-{{ $role }}
  labels: {{- include "dbops.labels" $ | nindent 4 }}
rules:
  - {apiGroups: [dbops.dev], resources: [operations], verbs: {{ toJson $verbs.operations }}}
  - {apiGroups: [dbops.dev], resources: [databases], verbs: {{ toJson $verbs.databases }}}
{{- end }}
---
# The command line says who it is with a Login, and then reaches the worker through the API server. Neither lets it do anything.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "dbops.queueName" . }}-login
  labels: {{- include "dbops.labels" . | nindent 4 }}
rules:
  - {apiGroups: [dbops.dev], resources: [logins], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "dbops.queueName" . }}-login
  labels: {{- include "dbops.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "dbops.queueName" . }}-login}
subjects: {{- include "dbops.loginSubjects" $operations | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-gateway
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [services/proxy], resourceNames: ["https:{{ $name }}:443"], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-gateway
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-gateway}
subjects: {{- include "dbops.loginSubjects" $operations | nindent 2 }}
{{- end }}
