# Our own manifest in the shape of Crunchy's PostgresCluster "pg", less the members in crunchy-instance.yaml.
# The repository host and PgBouncer only sleep. There are no owner references, since there is no owner.
apiVersion: v1
kind: Service
metadata: {name: pg-ha}
spec: {ports: [{name: postgresql, port: 5432}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: pg-config}
data:
  labels.yaml: |
    scope: pg-ha
    kubernetes:
      labels: {postgres-operator.crunchydata.com/cluster: pg}
      role_label: postgres-operator.crunchydata.com/role
      scope_label: postgres-operator.crunchydata.com/patroni
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pg-repo-host
  labels: &labels
    postgres-operator.crunchydata.com/cluster: pg
    postgres-operator.crunchydata.com/pgbackrest: ""
    postgres-operator.crunchydata.com/pgbackrest-dedicated: ""
spec:
  serviceName: pg-pods
  selector: {matchLabels: *labels}
  template:
    metadata: {labels: *labels}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: pgbackrest
          image: lab.local/busybox:1
          volumeMounts: [{name: repo1, mountPath: /pgbackrest/repo1}]
  volumeClaimTemplates:
    - metadata: {name: repo1}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pg-pgbouncer
  labels: &labels {postgres-operator.crunchydata.com/cluster: pg, postgres-operator.crunchydata.com/role: pgbouncer}
spec:
  selector: {matchLabels: *labels}
  template:
    metadata: {labels: *labels}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: pgbouncer, image: "lab.local/busybox:1"}]
