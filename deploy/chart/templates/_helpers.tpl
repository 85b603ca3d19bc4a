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
{{- fail "namespaces and allNamespaces=true are both set; keep the list with --set allNamespaces=false, or drop it with --set-json 'namespaces=[]'" }}
{{- else if not (or .Values.namespaces .Values.allNamespaces) }}
{{- fail "name the namespaces that the worker serves, as in --set 'namespaces={shop,billing}'. Or give --set allNamespaces=true, which lets it read every Secret and exec into every pod of the cluster, kube-system included" }}
{{- end }}
{{- end }}

{{/* The values under operations, as YAML. They have defaults here too, because --reuse-values from 0.2.0 leaves them out. */}}
{{- define "dbops.operations" -}}
{{- $defaults := dict "enabled" true "required" false "keep" "30d" "loginGroups" (list "system:authenticated") "tls" dict }}
{{- range $key, $value := .Values.operations }}{{ $_ := set $defaults $key $value }}{{ end }}
{{- toYaml $defaults }}
{{- end }}

{{- define "dbops.requireOperations" -}}
{{- $operations := include "dbops.operations" . | fromYaml }}
{{- if not $operations.enabled }}
{{- if or $operations.required (not .Values.temporal.address) }}
{{- fail "operations.enabled=false needs temporal.address, and cannot go with operations.required: nothing could start an operation" }}
{{- end }}
{{- else if and .Release.IsUpgrade (not (.Capabilities.APIVersions.Has "dbops.dev/v1alpha1/Operation")) }}
{{- fail "Helm installs no CRDs in an upgrade; first run: kubectl apply --server-side -f deploy/chart/crds" }}
{{- end }}
{{- if and (not .Values.temporal.address) (not .Values.temporal.server) }}
{{- fail "temporal.server has no values; upgrade with --reset-then-reuse-values instead of --reuse-values" }}
{{- else if and (not .Values.temporal.address) (gt (int .Values.replicas) 1) }}
{{- fail "the Temporal server in the worker's pod cannot be shared, so replicas must be 1; set temporal.address to run several workers" }}
{{- end }}
{{- end }}

{{/* Cluster-wide objects that users name, or that must exist once for each task queue. Helm refuses a second release with the same queue. */}}
{{- define "dbops.queueName" -}}
{{- $queue := .Values.taskQueue | lower | replace "_" "-" }}
{{- ternary $queue (printf "dbops-%s" $queue) (hasPrefix "dbops" $queue) }}
{{- end }}

{{/* The webhook's certificate, as YAML: the one in the cluster, or else a new one. It is kept in .Values so that every template sees the same. */}}
{{- define "dbops.certificate" -}}
{{- if not (hasKey .Values "generatedCertificate") }}
{{- $name := include "dbops.name" . }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace (printf "%s-tls" $name)).data }}
{{- if not $data }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $ca := genCA "dbops" 36500 }}
{{- $own := genSignedCert "dbops" nil (list $host) 36500 $ca }}
{{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $own.Cert) "tls.key" (b64enc $own.Key) }}
{{- end }}
{{- $_ := set .Values "generatedCertificate" $data }}
{{- end }}
{{- toYaml .Values.generatedCertificate }}
{{- end }}

{{/* The secret part of the eviction webhook's path, by which the worker knows that a call is the API server's. */}}
{{- define "dbops.evictionToken" -}}
{{- $tls := (include "dbops.operations" . | fromYaml).tls }}
{{- if $tls.secretName }}
{{- required "operations.tls.secretName needs operations.tls.evictionToken, such as the output of 'openssl rand -hex 16'" $tls.evictionToken | sha256sum }}
{{- else }}
{{- get (include "dbops.certificate" . | fromYaml) "tls.key" | sha256sum }}
{{- end }}
{{- end }}

{{- define "dbops.namespacedRules" -}}
{{ .Files.Get "rules/operations.yaml" }}
{{- if (include "dbops.operations" . | fromYaml).enabled }}{{ .Files.Get "rules/resources.yaml" }}{{ end }}
{{- if .Values.kubeblocks.enabled }}{{ .Files.Get "rules/kubeblocks.yaml" }}{{ end }}
{{- if .Values.cloudnativepg.enabled }}{{ .Files.Get "rules/cloudnativepg.yaml" }}{{ end }}
{{- if (.Values.copies).enabled }}{{ .Files.Get "rules/copies.yaml" }}{{ end }}
{{- if .Values.managementCenters.enabled }}{{ .Files.Get "rules/management-centers.yaml" }}{{ end }}
{{- end }}

{{- define "dbops.clusterRules" -}}
{{- if .Values.allNamespaces }}{{ include "dbops.namespacedRules" . }}{{ end }}
{{- if (include "dbops.operations" . | fromYaml).enabled }}{{ .Files.Get "rules/resource-status.yaml" }}{{ .Files.Get "rules/identity.yaml" }}{{ end }}
{{- if (.Values.copies).retainedVolumes }}{{ .Files.Get "rules/copy-volumes.yaml" }}{{ end }}
{{- if .Values.rbac.nodes }}{{ .Files.Get "rules/nodes.yaml" }}{{ end }}
{{- if .Values.rbac.storageClasses }}{{ .Files.Get "rules/storage-classes.yaml" }}{{ end }}
{{- if .Values.kubeblocks.enabled }}{{ .Files.Get "rules/kubeblocks-definitions.yaml" }}{{ end }}
{{- end }}

{{- define "dbops.subjects" -}}
- kind: ServiceAccount
  name: {{ include "dbops.serviceAccount" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{- define "dbops.loginSubjects" -}}
{{- range .loginGroups }}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ . | quote }}}
{{- end }}
{{- end }}
