# Reading a cluster, and changing its size, image or resources
- {apiGroups: [apps], resources: [statefulsets, deployments], verbs: [get, list, watch, patch]}
- {apiGroups: [apps], resources: [replicasets], verbs: [list]}
- {apiGroups: [apps], resources: [controllerrevisions], verbs: [get]}
- {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
# Members. They are evicted, so disruption budgets hold. Only one that serves nothing is ever deleted.
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch, delete]}
# failover fences a member that has no pod with one that never starts
- {apiGroups: [""], resources: [pods], verbs: [create]}
- {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list]}
# Talking to the database. An exec over WebSocket is authorized as get, and by newer API servers as create too.
- {apiGroups: [""], resources: [pods/exec], verbs: [get, create]}
- {apiGroups: [""], resources: [pods/proxy], verbs: [get]}
# A rebuild, or the rollback of a setting, reaches the files of a member that cannot start through an ephemeral container
- {apiGroups: [""], resources: [pods/ephemeralcontainers], verbs: [patch]}
# A switchover Job, and its last lines when it fails
- {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, delete]}
- {apiGroups: [""], resources: [pods/log], verbs: [get]}
# A backup is a Job from the CronJob that dbops.dev/backup names
- {apiGroups: [batch], resources: [cronjobs], verbs: [get, list]}
# Where that forbids overlap, the Job is entered among its active ones
- {apiGroups: [batch], resources: [cronjobs/status], verbs: [patch]}
# reconfigure edits ConfigMaps, and keeps the earlier settings in Secrets of its own
- {apiGroups: [""], resources: [configmaps], verbs: [get, update]}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, create, update, delete]}
# scale looks for a new member's own Service, where each member announces one
- {apiGroups: [""], resources: [services], verbs: [list]}
# migrate points the Services at the new cluster
- {apiGroups: [""], resources: [services], verbs: [get, patch]}
# expand
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, watch, patch]}
# The queue of each cluster, and the Events that announce an operation or say why a pod does not start
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, delete]}
- {apiGroups: [""], resources: [events], verbs: [create, list]}
