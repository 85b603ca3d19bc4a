# Bitnami's MongoDB in the lab: its image, its default replica set of two members and an arbiter, a known password and no requests.
global: {security: {allowInsecureImages: true}}
image: {registry: lab.local, repository: bitnami/mongodb, tag: "1"}
extraEnvVars: [{name: BITNAMI_APP_NAME, value: mongodb}, {name: HOME, value: /}] # which Bitnami's image sets, and its scripts need
architecture: replicaset
auth: {rootPassword: lab-only-password, replicaSetKey: labOnlyKeyOfTheReplicaSet}
resourcesPreset: none
arbiter:
  resourcesPreset: none
  extraEnvVars: [{name: BITNAMI_APP_NAME, value: mongodb}, {name: HOME, value: /}]
  livenessProbe: {enabled: false}
# The lab's mongosh takes seconds to start, which is most of what these probes allow.
livenessProbe: {enabled: false}
readinessProbe: {periodSeconds: 15, timeoutSeconds: 60}
