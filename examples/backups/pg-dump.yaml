# Nightly dumps of every database and role of a PostgreSQL, and the Job that loads one. Set the image, the host, the
# password's Secret and the volume's size. Then annotate the database's StatefulSet or Deployment:
#   kubectl annotate statefulset pg dbops.dev/backup=cronjob/pg-dump dbops.dev/restore=cronjob/pg-restore
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: pg-dumps}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: pg-dump}
spec:
  schedule: "0 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: dump
              image: postgres:17
              env:
                - {name: PGHOST, value: pg-primary}
                - {name: PGUSER, value: postgres}
                - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: pg, key: password}}}
                - {name: JOB, valueFrom: {fieldRef: {fieldPath: "metadata.labels['job-name']"}}}
              command:
                - sh
                - -ec
                - |
                  # A backup is a directory with its Job's name, which it gets only once it is whole.
                  cd /dumps
                  rm -rf .partial; mkdir .partial
                  pg_dumpall --roles-only --file=.partial/roles.sql
                  psql -XAt -o .partial/databases -c 'select oid, datname from pg_database where datallowconn and not datistemplate' postgres
                  while IFS='|' read -r number name; do
                    PGDATABASE=$name pg_dump --format=custom --file=".partial/$number.dump"
                  done <.partial/databases
                  mv -T .partial "$JOB"
                  ls -dt pg-dump-* | tail -n +8 | xargs rm -rf # keeps the last seven
              volumeMounts: [{name: dumps, mountPath: /dumps}]
          volumes: [{name: dumps, persistentVolumeClaim: {claimName: pg-dumps}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: pg-restore}
spec:
  schedule: "0 0 1 1 *"
  suspend: true # it is only a template for dbops
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: restore
              image: postgres:17
              env:
                - {name: PGUSER, value: postgres}
                - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: pg, key: password}}}
              command:
                - sh
                - -ec
                - |
                  export PGHOST="${DBOPS_TARGET_HOST:?}" PGPORT="$DBOPS_TARGET_PORT" PGDATABASE=postgres
                  cd /dumps
                  backup=${DBOPS_BACKUP:-$(ls -dt pg-dump-* | head -n 1)}
                  cd "./${backup:?there is no backup}"
                  # The new server's own roles keep their passwords, which may have changed since the backup.
                  own=$(psql -XAt -c "select format('CREATE ROLE %1\$I;%2\$sALTER ROLE %1\$I WITH ', rolname, chr(10)) from pg_roles")
                  grep -vF "$own" roles.sql | psql -Xq -v ON_ERROR_STOP=1
                  while IFS='|' read -r number name; do
                    if [ "$name" = postgres ]; then
                      pg_restore --exit-on-error --clean --if-exists --dbname=postgres "$number.dump"
                    else
                      pg_restore --exit-on-error --clean --if-exists --create --dbname=postgres "$number.dump"
                    fi
                  done <databases
              volumeMounts: [{name: dumps, mountPath: /dumps, readOnly: true}]
          volumes: [{name: dumps, persistentVolumeClaim: {claimName: pg-dumps}}]
