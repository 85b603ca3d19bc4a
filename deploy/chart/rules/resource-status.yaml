# Running Operation resources. Cluster-wide, because a namespace that is being deleted loses its Roles at once, and then
# waits for the worker to end its Operations and remove their finalizers.
- {apiGroups: [dbops.dev], resources: [operations], verbs: [get, list, watch, update]}
- {apiGroups: [dbops.dev], resources: [operations/status], verbs: [update]}
