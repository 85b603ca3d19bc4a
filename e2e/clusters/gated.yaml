# No engine: two idle pods with volumes and a settings file, which they copy as they start. $NAME is replaced by the test.
# A pod that starts while its volume has the file /data/shut is not Ready until that is removed.
apiVersion: v1
kind: ConfigMap
metadata: {name: $NAME}
data: {app.properties: "level=info"}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: $NAME, labels: {app.kubernetes.io/instance: $NAME}, annotations: {dbops.dev/engine: none}}
spec:
  replicas: 2
  serviceName: $NAME
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: $NAME}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: $NAME}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: lab.local/busybox:1
          command: [sh, -c, 'while [ -e /data/shut ]; do sleep 1; done; cp /conf/app.properties /tmp/loaded; exec nc -ll -p 7000 -e true']
          readinessProbe: {tcpSocket: {port: 7000}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}, {name: conf, mountPath: /conf}]
      volumes: [{name: conf, configMap: {name: $NAME}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
