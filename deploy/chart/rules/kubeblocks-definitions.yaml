- apiGroups: [apps.kubeblocks.io]
  resources: [clusterdefinitions, clusterversions, componentdefinitions, componentversions, configconstraints]
  verbs: [get, list]
- {apiGroups: [parameters.kubeblocks.io], resources: [parametersdefinitions, paramconfigrenderers], verbs: [get, list]}
