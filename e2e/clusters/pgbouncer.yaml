# Two PgBouncers in front of patroni.yaml's pg, as a component of it. Only the pool mode is not the default.
# It needs the image of `e2e/lab need trixie`.
apiVersion: v1
kind: Secret
metadata: {name: pgbouncer}
stringData:
  pgbouncer.ini: |
    [databases]
    * = host=pg-primary

    [pgbouncer]
    listen_addr = *
    pool_mode = transaction
    auth_file = /settings/userlist.txt
  userlist.txt: |
    "postgres" "lab-only-password"
---
apiVersion: v1
kind: Service
metadata: {name: pgbouncer}
spec: {selector: {app: pgbouncer}, ports: [{port: 5432, targetPort: 6432}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pgbouncer, labels: {app.kubernetes.io/instance: pg, app.kubernetes.io/component: pgbouncer}}
spec:
  replicas: 2
  selector: {matchLabels: {app: pgbouncer}}
  template:
    metadata: {labels: {app: pgbouncer}}
    spec:
      securityContext: {runAsUser: 65534}
      containers:
        - name: pooler
          image: lab.local/trixie:1
          command: [/usr/sbin/pgbouncer, /settings/pgbouncer.ini]
          readinessProbe: {tcpSocket: {port: 6432}, periodSeconds: 1}
          lifecycle: {preStop: {sleep: {seconds: 2}}}
          volumeMounts: [{name: settings, mountPath: /settings}]
      volumes: [{name: settings, secret: {secretName: pgbouncer}}]
