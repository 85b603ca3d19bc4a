# One PostgreSQL with no manager, in a Deployment with the default strategy, laid out as the official image is.
# Needs `e2e/lab need postgres`.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: pg}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: pg-primary}
spec: {selector: {app.kubernetes.io/instance: pg}, ports: [{port: 5432}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pg, labels: {app.kubernetes.io/instance: pg}}
spec:
  replicas: 1
  selector: {matchLabels: {app.kubernetes.io/instance: pg}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: pg}}
    spec:
      containers:
        - name: postgresql
          image: lab.local/postgres:1
          env: [{name: PGDATA, value: /var/lib/postgresql/data/pgdata}]
          command:
            - sh
            - -ec
            - |
              as='setpriv --reuid nobody --regid nogroup --clear-groups'
              if [ ! -f "$PGDATA/PG_VERSION" ]; then
                install -d -o nobody -m 700 "$PGDATA"
                $as initdb -U postgres --no-sync
                echo 'host all all all trust' >>"$PGDATA/pg_hba.conf"
              fi
              exec $as postgres -k /tmp -h '*'
          lifecycle: {preStop: {exec: {command: [sh, -c, kill -INT 1]}}} # the official image's STOPSIGNAL
          readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: pg}}]
