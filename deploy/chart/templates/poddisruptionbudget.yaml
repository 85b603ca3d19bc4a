{{- if .Values.podDisruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "dbops.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "dbops.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # While Temporal is away no worker is ready, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "dbops.selector" . | nindent 6 }}
{{- end }}
