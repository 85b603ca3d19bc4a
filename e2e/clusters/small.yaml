# The least that counts as a cluster: one idle pod, with no engine. $NAME is replaced by the test.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: $NAME, labels: {app.kubernetes.io/instance: $NAME, tier: staging}, annotations: {dbops.dev/stateless: "true"}}
spec:
  replicas: 1
  serviceName: $NAME
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app.kubernetes.io/instance: $NAME}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: $NAME}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - {name: idle, image: "lab.local/busybox:1", command: [sleep, "86400"]}
