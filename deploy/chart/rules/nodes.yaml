# drain cordons a node, handovers avoid cordoned ones, evictions ask where a pod can go, and dbops.dev/drain: auto watches for them
- {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
# Whether a member's volume can follow it off a cordoned node
- {apiGroups: [""], resources: [persistentvolumes], verbs: [get]}
