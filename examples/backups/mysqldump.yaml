# Nightly dumps of a MySQL or MariaDB, and the Job that loads one. Set the image, the host, the password's Secret and the
# volume's size. Then annotate the database's StatefulSet or Deployment:
#   kubectl annotate statefulset mysql dbops.dev/backup=cronjob/mysql-dump dbops.dev/restore=cronjob/mysql-restore
# It leaves out the database "mysql", so a new server has only the accounts that its template creates.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: mysql-dumps}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: mysql-dump}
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
              image: mysql:8.4
              env:
                - {name: HOST, value: mysql}
                - {name: MYSQL_PWD, valueFrom: {secretKeyRef: {name: mysql, key: password}}}
                - {name: JOB, valueFrom: {fieldRef: {fieldPath: "metadata.labels['job-name']"}}}
              command:
                - bash
                - -euo
                - pipefail
                - -c
                - |
                  client=$(command -v mariadb || command -v mysql) dump=$(command -v mariadb-dump || command -v mysqldump)
                  names=$("$client" -h "$HOST" -u root -Nre "SELECT schema_name FROM information_schema.schemata
                    WHERE schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')")
                  mapfile -t databases <<<"$names"
                  flags=(--single-transaction --routines --events --hex-blob)
                  [[ $dump == *mariadb* ]] || flags+=(--set-gtid-purged=OFF)
                  # A backup is a file with its Job's name, which it gets only once it is whole.
                  cd /dumps
                  "$dump" -h "$HOST" -u root "${flags[@]}" --databases -- "${databases[@]}" | gzip >.partial
                  mv .partial "$JOB.sql.gz"
                  ls -t mysql-dump-* | tail -n +8 | xargs rm -f # keeps the last seven
              volumeMounts: [{name: dumps, mountPath: /dumps}]
          volumes: [{name: dumps, persistentVolumeClaim: {claimName: mysql-dumps}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: mysql-restore}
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
              image: mysql:8.4
              env: [{name: MYSQL_PWD, valueFrom: {secretKeyRef: {name: mysql, key: password}}}]
              command:
                - bash
                - -euo
                - pipefail
                - -c
                - |
                  cd /dumps
                  if [[ -n $DBOPS_BACKUP ]]; then file=$DBOPS_BACKUP.sql.gz; else file=$(ls -t mysql-dump-* | sed -n 1p); fi
                  gzip -dc "./$file" | "$(command -v mariadb || command -v mysql)" -h "${DBOPS_TARGET_HOST:?}" -P "$DBOPS_TARGET_PORT" -u root
              volumeMounts: [{name: dumps, mountPath: /dumps, readOnly: true}]
          volumes: [{name: dumps, persistentVolumeClaim: {claimName: mysql-dumps}}]
