# A scratch cluster's volumes are deleted with it, even if their StorageClass would retain them
- {apiGroups: [""], resources: [persistentvolumes], verbs: [get, patch]}
