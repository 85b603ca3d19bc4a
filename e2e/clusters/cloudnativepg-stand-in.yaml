# What the test's stand-in for CloudNativePG needs. Each instance is a copy of the PodTemplate, with the claim of its name.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: pg}
spec: {instances: 2, imageName: "lab.local/databases:1"}
---
apiVersion: v1
kind: Service
metadata: {name: pg-rw}
spec:
  selector: {cnpg.io/cluster: pg, cnpg.io/instanceRole: primary}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: pg-1}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: pg-2}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: instance}
template:
  metadata:
    labels: {app.kubernetes.io/instance: pg, cnpg.io/cluster: pg, cnpg.io/podRole: instance}
  spec:
    securityContext: {runAsUser: 65534}
    containers:
      - name: postgres
        image: lab.local/databases:1
        env: [{name: PGDATA, value: /var/lib/postgresql/data/pgdata}]
        command:
          - sh
          - -ec
          - |
            if [ ! -d "$PGDATA" ] && [ "$(hostname)" = pg-1 ]; then
              initdb -U postgres -A trust --no-sync
              printf 'host all all all trust\nhost replication all all trust\n' >>"$PGDATA/pg_hba.conf"
            elif [ ! -d "$PGDATA" ]; then
              until PGCONNECT_TIMEOUT=2 pg_basebackup -h pg-rw -U postgres -D "$PGDATA" -c fast --no-sync; do sleep 0.5; done
              touch "$PGDATA/standby.signal"
            fi
            postgres -D "$PGDATA" -k /tmp -h '*' -c shared_buffers=16MB -c wal_keep_size=64MB -c wal_retrieve_retry_interval=200ms \
              -c primary_conninfo="host=pg-rw user=postgres application_name=$(hostname) target_session_attrs=primary connect_timeout=2" &
            trap 'pg_ctl stop -m fast' TERM
            wait
        readinessProbe: {exec: {command: [pg_isready, -h, /tmp, -U, postgres]}, periodSeconds: 1, timeoutSeconds: 20}
        volumeMounts: [{name: pgdata, mountPath: /var/lib/postgresql/data}]
    volumes: [{name: pgdata, persistentVolumeClaim: {claimName: pg-1}}]
