# drain cordons a node, handovers avoid cordoned ones, and dbops.dev/drain: auto watches for them
- {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
# drain asks whether a member's volume can follow it
- {apiGroups: [""], resources: [persistentvolumes], verbs: [get]}
