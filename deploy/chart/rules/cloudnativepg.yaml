- {apiGroups: [postgresql.cnpg.io], resources: [clusters], verbs: [get, list, watch, patch]}
- {apiGroups: [postgresql.cnpg.io], resources: [poolers], verbs: [get, list, patch]}
# A switchover is asked for in the status
- {apiGroups: [postgresql.cnpg.io], resources: [clusters/status], verbs: [get, patch]}
# backup, and waiting for one that is running
- {apiGroups: [postgresql.cnpg.io], resources: [backups], verbs: [get, list, watch, create]}
- {apiGroups: [postgresql.cnpg.io], resources: [scheduledbackups], verbs: [list]}
# rebuild deletes a replica's claims, and the operator makes another instance
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [delete]}
