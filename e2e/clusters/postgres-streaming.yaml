# PostgreSQL with streaming standbys and no manager. pg-0 is the primary, and every other pod clones it. No file is mounted.
apiVersion: v1
kind: Service
metadata: {name: pg-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: pg}}
---
apiVersion: v1
kind: Service
metadata: {name: pg-primary}
spec: {selector: {statefulset.kubernetes.io/pod-name: pg-0}, ports: [{port: 5432}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg, labels: {app.kubernetes.io/instance: pg, app.kubernetes.io/component: postgresql}}
spec:
  replicas: 2
  serviceName: pg-members
  selector: {matchLabels: {app: pg}}
  template:
    metadata: {labels: {app: pg, app.kubernetes.io/instance: pg}}
    spec:
      securityContext: {runAsUser: 65534}
      containers:
        - name: postgresql
          image: lab.local/databases:1
          env: [{name: PGDATA, value: /var/lib/postgresql/data/pgdata}]
          command:
            - sh
            - -ec
            - |
              [ -f "$PGDATA/PG_VERSION" ] || [ "$(hostname)" = pg-0 ] || until pg_basebackup -h pg-primary -U postgres -D "$PGDATA" -R -c fast -N; do sleep 1; done
              if [ ! -f "$PGDATA/PG_VERSION" ]; then
                initdb -U postgres --no-sync
                printf 'host %s all all trust\n' all replication >>"$PGDATA/pg_hba.conf"
                printf '%s\n' 'wal_keep_size = 64MB' 'wal_retrieve_retry_interval = 1s' >>"$PGDATA/postgresql.conf"
              fi
              exec postgres -k /tmp -h '*'
          readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
      volumes: []
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
