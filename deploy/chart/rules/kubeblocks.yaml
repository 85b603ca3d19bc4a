- {apiGroups: [apps.kubeblocks.io], resources: [clusters], verbs: [get, list, watch, patch]}
- {apiGroups: [apps.kubeblocks.io], resources: [components], verbs: [get]}
- {apiGroups: [apps.kubeblocks.io], resources: [configurations], verbs: [get, list, watch, patch]}
- {apiGroups: [parameters.kubeblocks.io], resources: [componentparameters], verbs: [get, list, watch, patch]}
- {apiGroups: [workloads.kubeblocks.io], resources: [instancesets, replicatedstatemachines], verbs: [get, list, watch, patch]}
# 0.7 makes a budget that forbids every eviction
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get]}
# backup, and waiting for one that is running
- {apiGroups: [dataprotection.kubeblocks.io], resources: [backups], verbs: [get, list, watch, create]}
- {apiGroups: [dataprotection.kubeblocks.io], resources: [backuppolicies], verbs: [list]}
# expose
- {apiGroups: [""], resources: [services], verbs: [get, list, watch]}
# Asking KubeBlocks' agent for a switchover. Forwarding passes firewalls, and the proxy reaches sandboxed pods.
- {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
- {apiGroups: [""], resources: [pods/proxy], verbs: [create]}
