# A replicated Redis for a real KubeBlocks 1.0. It has no Sentinel: only the switchover action moves the primary.
apiVersion: v1
kind: ConfigMap
metadata: {name: lab-redis-settings, namespace: NAMESPACE}
data:
  redis.conf: |
    dir /data
    appendonly yes
    protected-mode no
    repl-diskless-sync-delay 0
    maxclients 1000
---
apiVersion: apps.kubeblocks.io/v1
kind: ComponentDefinition
metadata: {name: lab-redis, annotations: {kubeblocks.io/crd-api-version: apps.kubeblocks.io/v1}}
spec:
  serviceKind: redis
  serviceVersion: 7.0.1
  updateStrategy: Serial
  podManagementPolicy: Parallel
  volumes: [{name: data}]
  configs: [{name: settings, template: lab-redis-settings, namespace: NAMESPACE, volumeName: settings, externalManaged: true}]
  roles:
    - {name: primary, updatePriority: 2}
    - {name: secondary, updatePriority: 1}
  vars:
    - {name: MEMBERS, valueFrom: {componentVarRef: {optional: false, podFQDNs: Required}}}
  lifecycleActions:
    roleProbe:
      periodSeconds: 2
      timeoutSeconds: 5
      exec:
        image: lab.local/databases:1
        command: [sh, -c, 'case $(redis-cli role | head -1) in master) printf primary ;; slave) printf secondary ;; *) exit 1 ;; esac']
    switchover:
      exec:
        image: lab.local/databases:1
        command:
          - sh
          - -c
          - |
            [ "$KB_SWITCHOVER_ROLE" = primary ] || exit 0
            members=$(redis-cli info replication | sed -n 's/^slave[0-9]*:ip=\([^,]*\),.*/\1/p')
            candidate=${KB_SWITCHOVER_CANDIDATE_FQDN:-$(echo "$members" | head -1)}
            [ "$(redis-cli failover to "$candidate" 6379 timeout 10000)" = OK ] || { echo "$candidate is no replica" >&2; exit 1; }
            until redis-cli info replication | grep -q no-failover; do sleep 0.1; done
            [ "$(redis-cli role | head -1)" = slave ] || exit 1
            for member in $members; do [ "$member" = "$candidate" ] || redis-cli -h "$member" replicaof "$candidate" 6379; done
  runtime:
    terminationGracePeriodSeconds: 5
    containers:
      - name: redis
        image: lab.local/databases:1
        command:
          - sh
          - -c
          - |
            members=$(echo "$MEMBERS" | tr , ' ')
            self=$(hostname).$(echo "$MEMBERS" | cut -d, -f1 | cut -d. -f2-) primary=${MEMBERS%%,*}
            for member in $members; do
              [ "$(timeout 1 redis-cli -h "$member" role 2>/dev/null | head -1)" = master ] && primary=$member
            done
            [ "$primary" = "$self" ] || follow="--replicaof $primary 6379"
            exec redis-server /settings/redis.conf --replica-announce-ip "$self" $follow
        ports: [{name: redis, containerPort: 6379}]
        readinessProbe:
          exec: {command: [sh, -c, 'redis-cli info replication | grep -Eq "role:master|master_link_status:up"']}
          periodSeconds: 2
          timeoutSeconds: 5
        volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}]
---
apiVersion: apps.kubeblocks.io/v1
kind: ComponentVersion
metadata: {name: lab-redis, annotations: {kubeblocks.io/crd-api-version: apps.kubeblocks.io/v1}}
spec:
  compatibilityRules: [{compDefs: [lab-redis], releases: [one, two, broken]}]
  releases:
    - {name: one, serviceVersion: 7.0.1, images: {redis: "lab.local/databases:1"}}
    - {name: two, serviceVersion: 7.0.2, images: {redis: "lab.local/databases:2"}}
    - {name: broken, serviceVersion: 7.0.3, images: {redis: "lab.local/databases:missing"}}
---
apiVersion: parameters.kubeblocks.io/v1alpha1
kind: ParametersDefinition
metadata: {name: lab-redis}
spec:
  fileName: redis.conf
  immutableParameters: [dir]
  parametersSchema:
    topLevelKey: Redis
    cue: |
      #Redis: {
        dir?: string
        maxclients?: int & >=1
        "maxmemory-policy"?: string
        ...
      }
      configuration: #Redis & {}
---
apiVersion: parameters.kubeblocks.io/v1alpha1
kind: ParamConfigRenderer
metadata: {name: lab-redis}
spec:
  componentDef: lab-redis
  parametersDefs: [lab-redis]
  configs: [{name: redis.conf, templateName: settings, fileFormatConfig: {format: redis}}]
