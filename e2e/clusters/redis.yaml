# Redis with no Sentinel, in two workloads that share one configuration file, as Bitnami's chart lays it out.
apiVersion: v1
kind: ConfigMap
metadata: {name: cache-settings}
data:
  redis.conf: |
    dir /data
    protected-mode no
    appendonly yes
    repl-diskless-sync-delay 0
---
apiVersion: v1
kind: Service
metadata: {name: cache-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: cache}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cache, labels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: master}}
spec:
  replicas: 1
  serviceName: cache-members
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache, app.kubernetes.io/instance: cache}}
    spec:
      containers:
        - name: redis
          image: lab.local/databases:1
          command: [redis-server, /settings/redis.conf]
          readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}]
      volumes: [{name: settings, configMap: {name: cache-settings}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: replicas, labels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: replica}}
spec:
  replicas: 1
  selector: {matchLabels: {app: replicas}}
  template:
    metadata: {labels: {app: replicas, app.kubernetes.io/instance: cache}}
    spec:
      containers:
        - name: replica
          image: lab.local/databases:1
          command: [redis-server, /settings/redis.conf, --replicaof, cache-0.cache-members, "6379"]
          readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}]
      volumes: [{name: data, emptyDir: {}}, {name: settings, configMap: {name: cache-settings}}]
