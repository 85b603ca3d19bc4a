# Running Operation resources. An update removes the finalizer, and old ones are deleted.
- {apiGroups: [dbops.dev], resources: [operations], verbs: [get, list, watch, update, delete]}
- {apiGroups: [dbops.dev], resources: [operations/status], verbs: [update]}
