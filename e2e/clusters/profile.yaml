# Not a database: three sleeping pods whose role is only a label, and a profile whose Job moves that label.
apiVersion: v1
kind: ServiceAccount
metadata: {name: toy}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: toy}
rules: [{apiGroups: [""], resources: [pods], verbs: [patch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: toy}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: toy}
subjects: [{kind: ServiceAccount, name: toy}]
---
apiVersion: v1
kind: Secret
metadata: {name: toy}
stringData: {password: lab-only-password}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: toy
  labels: {app.kubernetes.io/instance: toy}
  annotations:
    dbops.dev/profile: |
      roleLabel: role
      primaryRole: primary
      switchover:
        image: lab.local/databases:1
        command:
          - sh
          - -ec
          - |
            account=/var/run/secrets/kubernetes.io/serviceaccount
            label() {
              curl -fsS -o /dev/null --cacert $account/ca.crt -H "Authorization: Bearer `cat $account/token`" \
                -X PATCH -H 'Content-Type: application/merge-patch+json' -d "{\"metadata\":{\"labels\":{\"role\":\"$2\"}}}" \
                "https://kubernetes.default.svc/api/v1/namespaces/`cat $account/namespace`/pods/$1"
            }
            test "$SELF" = "$DBOPS_PRIMARY_NAME"
            getent hosts "$DBOPS_CANDIDATE_FQDN" | grep -F "$DBOPS_CANDIDATE_IP"
            label "$DBOPS_PRIMARY_NAME" replica
            label "$DBOPS_CANDIDATE_NAME" primary
spec:
  replicas: 3
  serviceName: toy
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: toy}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: toy, role: replica}}
    spec:
      serviceAccountName: toy
      terminationGracePeriodSeconds: 1
      containers:
        - name: toy
          image: lab.local/busybox:1
          env:
            - {name: SELF, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: toy, key: password}}}
---
apiVersion: v1
kind: Service
metadata: {name: toy}
spec: {clusterIP: None, selector: {app.kubernetes.io/instance: toy}}
