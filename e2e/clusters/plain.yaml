# No engine and no profile: a StatefulSet with volumes, and a Deployment, of sleeping pods.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app-store, labels: {app.kubernetes.io/instance: app, app.kubernetes.io/component: store}}
spec:
  replicas: 3
  serviceName: app-store
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: app, app.kubernetes.io/component: store}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: app, app.kubernetes.io/component: store}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: store, image: "lab.local/busybox:1", volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-front, labels: {app.kubernetes.io/instance: app, app.kubernetes.io/component: front}}
spec:
  replicas: 1
  selector: {matchLabels: {app.kubernetes.io/instance: app, app.kubernetes.io/component: front}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: app, app.kubernetes.io/component: front}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: front, image: "lab.local/busybox:1"}]
