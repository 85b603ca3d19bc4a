{{- define "dbops.name" -}}
{{ ternary .Release.Name (printf "%s-dbops" .Release.Name) (contains "dbops" .Release.Name) }}
{{- end }}

{{/* For objects outside the release's namespace, where two releases of one name could meet. */}}
{{- define "dbops.sharedName" -}}
{{ include "dbops.name" . }}:{{ .Release.Namespace }}
{{- end }}

{{- define "dbops.serviceAccount" -}}
{{- if .Values.serviceAccount.create }}
{{- .Values.serviceAccount.name | default (include "dbops.name" .) }}
{{- else }}
{{- required "serviceAccount.name is required when serviceAccount.create is false" .Values.serviceAccount.name }}
{{- end }}
{{- end }}

{{/* Without app.kubernetes.io/instance: a release named after a database must not become one of its components. */}}
{{- define "dbops.selector" -}}
app.kubernetes.io/name: dbops
dbops.dev/release: {{ .Release.Name | quote }}
{{- end }}

{{- define "dbops.labels" -}}
{{ include "dbops.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* A worker with no list serves every namespace, so an empty list must never be taken for a choice. */}}
{{- define "dbops.requireNamespaces" -}}
{{- if and .Values.namespaces .Values.allNamespaces }}
{{- fail "namespaces and allNamespaces=true are both set; keep the list with --set allNamespaces=false, or drop it with --set namespaces=null" }}
{{- else if not (or .Values.namespaces .Values.allNamespaces) }}
{{- fail "name the namespaces that the worker serves, as in --set 'namespaces={shop,billing}'. Or give --set allNamespaces=true, which lets it read every Secret and exec into every pod of the cluster, kube-system included" }}
{{- end }}
{{- end }}

{{- define "dbops.namespacedRules" -}}
{{ .Files.Get "rules/operations.yaml" }}
{{- if .Values.kubeblocks.enabled }}{{ .Files.Get "rules/kubeblocks.yaml" }}{{ end }}
{{- if .Values.cloudnativepg.enabled }}{{ .Files.Get "rules/cloudnativepg.yaml" }}{{ end }}
{{- if .Values.managementCenters.enabled }}{{ .Files.Get "rules/management-centers.yaml" }}{{ end }}
{{- end }}

{{- define "dbops.clusterRules" -}}
{{- if .Values.allNamespaces }}{{ include "dbops.namespacedRules" . }}{{ end }}
{{- if .Values.rbac.nodes }}{{ .Files.Get "rules/nodes.yaml" }}{{ end }}
{{- if .Values.rbac.storageClasses }}{{ .Files.Get "rules/storage-classes.yaml" }}{{ end }}
{{- if .Values.kubeblocks.enabled }}{{ .Files.Get "rules/kubeblocks-definitions.yaml" }}{{ end }}
{{- end }}

{{- define "dbops.subjects" -}}
- kind: ServiceAccount
  name: {{ include "dbops.serviceAccount" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}
