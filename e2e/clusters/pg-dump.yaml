# A nightly pg_dump of patroni.yaml's database, to a volume. It is suspended, so that only dbops or kubectl runs it:
#   kubectl annotate statefulset pg dbops.dev/backup=cronjob/pg-dump
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: dumps}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: pg-dump}
spec:
  schedule: "0 3 * * *"
  suspend: true
  successfulJobsHistoryLimit: 0
  jobTemplate:
    spec:
      backoffLimit: 0
      ttlSecondsAfterFinished: 0
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 1
          containers:
            - name: dump
              image: lab.local/databases:1
              command: [sh, -c, 'pg_dump -h pg-primary -U postgres -Fc -f "/dumps/$JOB.dump" postgres']
              env:
                - {name: JOB, valueFrom: {fieldRef: {fieldPath: "metadata.labels['job-name']"}}}
                - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: pg, key: password}}}
              volumeMounts: [{name: dumps, mountPath: /dumps}]
          volumes: [{name: dumps, persistentVolumeClaim: {claimName: dumps}}]
