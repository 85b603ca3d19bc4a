apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: $NAME
  labels: {app.kubernetes.io/instance: $CLUSTER}
  annotations:
    dbops.dev/profile: |
      roleLabel: role
      primaryRole: primary
      switchover: {image: 'example/db-tools:1', command: [promote]}
      parameters: {dynamic: [log_level], static: [cache_size], immutable: [page_size]}
      reload: {command: [db-admin, reload]}
spec:
  replicas: $REPLICAS
  serviceName: $NAME
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  selector:
    matchLabels: {app: $NAME}
  template:
    metadata:
      labels: {app: $NAME}
    spec:
      containers:
        - name: db
          image: example/db:1
          resources:
            requests: {cpu: '1', memory: 1Gi}
          volumeMounts:
            - {name: config, mountPath: /etc/db}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap: {name: $NAME}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        storageClassName: standard
        resources:
          requests: {storage: 1Gi}
