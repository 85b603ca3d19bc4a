# restore, backup --verify and migrate --image make a new cluster, protect it as its source is protected, and may remove it again
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list, create, delete]}
- {apiGroups: [apps], resources: [statefulsets, deployments], verbs: [create, delete]}
- {apiGroups: [postgresql.cnpg.io], resources: [clusters], verbs: [create, delete]}
- {apiGroups: [""], resources: [configmaps, services, endpoints, persistentvolumeclaims], verbs: [get, list, create, delete]}
# CloudNativePG would overwrite any of these that has the new Cluster's name
- {apiGroups: [""], resources: [serviceaccounts], verbs: [get]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [get]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get]}
