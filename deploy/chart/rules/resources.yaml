# Deleting old Operation resources
- {apiGroups: [dbops.dev], resources: [operations], verbs: [delete]}
