# Asking what a user may do, and reading who is behind a dbops command
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [dbops.dev], resources: [logins], verbs: [get, list, delete]}
