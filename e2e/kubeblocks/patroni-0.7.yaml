# PostgreSQL under Patroni, for a real KubeBlocks 0.7. A sidecar reports each member's role in an Event, in place of
# KubeBlocks' own probe. The configuration has no reload trigger, so KubeBlocks restarts the members for each change.
apiVersion: v1
kind: ServiceAccount
metadata: {name: pg}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: pg}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create, get, list, patch, update, watch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, patch, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: pg}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pg}
subjects: [{kind: ServiceAccount, name: pg}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: lab-pg-settings}
data:
  postgresql.conf: |
    shared_buffers = 32MB
    work_mem = 4MB
---
apiVersion: v1
kind: ConfigMap
metadata: {name: lab-pg-scripts}
data:
  patroni.yaml: |
    bootstrap:
      dcs: {ttl: 30, loop_wait: 5, retry_timeout: 10, postgresql: {use_pg_rewind: true}}
      pg_hba: [host all all all md5, host replication replicator all md5]
    restapi: {listen: "0.0.0.0:8008"}
    postgresql:
      listen: "0.0.0.0:5432"
      data_dir: /data/pgdata
      pgpass: /tmp/pgpass
      custom_conf: /settings/postgresql.conf
      parameters: {unix_socket_directories: /tmp}
  switchover.sh: |
    [ "$PASSWORD" = lab-only-password ] || exit 1
    exec curl -sS --fail-with-body "http://$KB_REPLICATION_PRIMARY_POD_FQDN:8008/switchover" \
      -d "{\"leader\": \"$KB_REPLICATION_PRIMARY_POD_NAME\", \"candidate\": \"$KB_SWITCHOVER_CANDIDATE_NAME\"}"
  role.sh: |
    trap exit TERM
    account=/var/run/secrets/kubernetes.io/serviceaccount told=
    while sleep 1; do
      case $(curl -sm 5 http://127.0.0.1:8008/health) in
        *'"role": "master"'*) role=primary ;;
        *'"role": "replica"'*) role=secondary ;;
        *) continue ;;
      esac
      [ "$role" != "$told" ] || continue
      curl -sSf -o /dev/null --cacert $account/ca.crt -H "Authorization: Bearer $(cat $account/token)" \
        -H 'Content-Type: application/yaml' --data-binary @- \
        "https://kubernetes.default.svc/api/v1/namespaces/$KB_NAMESPACE/events" <<END && told=$role
    metadata: {generateName: $KB_POD_NAME.}
    involvedObject: {kind: Pod, namespace: $KB_NAMESPACE, name: $KB_POD_NAME, uid: $KB_POD_UID}
    eventTime: "$(date -u +%FT%T.%6NZ)"
    reason: checkRole
    action: checkRole
    type: Normal
    reportingComponent: role
    reportingInstance: $KB_POD_NAME
    message: '{"event": "Success", "role": "$role"}'
    END
    done
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: ConfigConstraint
metadata: {name: lab-pg}
spec:
  formatterConfig: {format: properties}
  cfgSchemaTopLevelName: Postgres
  configurationSchema:
    cue: |
      #Postgres: {
        temp_file_limit?: int & >=-1
        ...
      }
      configuration: #Postgres & {}
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: ClusterDefinition
metadata: {name: lab-pg}
spec:
  connectionCredential: {username: postgres, password: lab-only-password}
  componentDefs:
    - name: db # KubeBlocks' own switchover needs the component to be named as its definition is
      workloadType: Replication
      service: {ports: [{name: postgresql, port: 5432, targetPort: postgresql}]}
      volumeTypes: [{name: data, type: data}]
      configSpecs: [{name: settings, templateRef: lab-pg-settings, namespace: NAMESPACE, volumeName: settings, constraintRef: lab-pg}]
      scriptSpecs: [{name: scripts, templateRef: lab-pg-scripts, namespace: NAMESPACE, volumeName: scripts}]
      switchoverSpec:
        withCandidate: &switchover
          scriptSpecSelectors: [{name: scripts}]
          cmdExecutorConfig:
            image: lab.local/databases:1
            command: [sh]
            args: [/scripts/switchover.sh]
            env: [{name: PASSWORD, valueFrom: &password {secretKeyRef: {name: $(CONN_CREDENTIAL_SECRET_NAME), key: password}}}]
        withoutCandidate: *switchover
      podSpec:
        securityContext: {runAsUser: 65534}
        containers:
          - name: postgresql
            # As process 1, Patroni 3.0.2 logs from its handler of SIGCHLD, and now and then deadlocks there.
            command: [sh, -c, 'patroni /scripts/patroni.yaml & trap "kill $!; wait $!" TERM; wait $!']
            env:
              - {name: PATRONI_NAME, value: $(KB_POD_NAME)}
              - {name: PATRONI_KUBERNETES_NAMESPACE, value: $(KB_NAMESPACE)}
              - {name: PATRONI_SCOPE, value: lab-pg}
              - {name: PATRONI_KUBERNETES_SCOPE_LABEL, value: app.kubernetes.io/name}
              - {name: PATRONI_KUBERNETES_LABELS, value: "{app.kubernetes.io/instance: pg}"}
              - {name: PATRONI_RESTAPI_CONNECT_ADDRESS, value: "$(KB_POD_IP):8008"}
              - {name: PATRONI_POSTGRESQL_CONNECT_ADDRESS, value: "$(KB_POD_IP):5432"}
              - {name: PATRONI_SUPERUSER_USERNAME, value: postgres}
              - {name: PATRONI_SUPERUSER_PASSWORD, valueFrom: *password}
              - {name: PATRONI_REPLICATION_USERNAME, value: replicator}
              - {name: PATRONI_REPLICATION_PASSWORD, valueFrom: *password}
            ports: [{name: postgresql, containerPort: 5432}, {name: patroni, containerPort: 8008}]
            readinessProbe: {httpGet: {path: /readiness, port: 8008}, periodSeconds: 2, timeoutSeconds: 10}
            volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}, {name: scripts, mountPath: /scripts}]
          - name: role
            command: [sh, /scripts/role.sh]
            volumeMounts: [{name: scripts, mountPath: /scripts}]
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: ClusterVersion
metadata: {name: lab-pg-1}
spec:
  clusterDefinitionRef: lab-pg
  componentVersions:
    - componentDefRef: db
      versionsContext: {containers: [{name: postgresql, image: "lab.local/databases:1"}, {name: role, image: "lab.local/databases:1"}]}
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: Cluster
metadata: {name: pg}
spec:
  clusterDefinitionRef: lab-pg
  clusterVersionRef: lab-pg-1
  terminationPolicy: Delete
  componentSpecs:
    - name: db
      componentDefRef: db
      replicas: 2
      serviceAccountName: pg
      volumeClaimTemplates: [{name: data, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
