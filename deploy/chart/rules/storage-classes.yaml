# expand asks whether a volume's class can grow
- {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get]}
