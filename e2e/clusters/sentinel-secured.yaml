# Redis and its Sentinels as two components, TLS only, each with its own password. Needs the Secret "credentials"
# (password, sentinel-password, tls.crt, tls.key). The Redis containers never see the Sentinels' password, and a
# Sentinel comes back from each restart with a new id and a new address.
apiVersion: v1
kind: ConfigMap
metadata: {name: cache-settings, labels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: redis}}
data:
  redis.conf: |
    dir /data
    appendonly yes
    repl-diskless-sync-delay 0
    port 0
    tls-port 6379
    tls-replication yes
    tls-cert-file /tls/tls.crt
    tls-key-file /tls/tls.key
    tls-ca-cert-file /tls/tls.crt
  primary.sh: |
    # Prints the primary: what a living Sentinel says, else the first member.
    for i in 0 1 2; do
      host=$(REDISCLI_AUTH=$WATCH_KEY timeout 2 redis-cli --tls --cert /tls/tls.crt --key /tls/tls.key --cacert /tls/tls.crt \
        -h watch-$i.watch-members -p 26379 sentinel get-master-addr-by-name cache 2>/dev/null | head -1)
      [ -n "$host" ] && echo "$host" && exit
    done
    echo cache-0.$DOMAIN
---
apiVersion: v1
kind: Service
metadata: {name: cache-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app.kubernetes.io/component: redis}}
---
apiVersion: v1
kind: Service
metadata: {name: watch-members}
spec: {clusterIP: None, selector: {app.kubernetes.io/component: sentinel}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cache, labels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: redis}}
spec:
  replicas: 3
  serviceName: cache-members
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: redis}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: redis}}
    spec:
      initContainers:
        - name: find-primary
          image: lab.local/databases:1
          env:
            - &namespace {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - &domain {name: DOMAIN, value: "cache-members.$(NAMESPACE).svc.cluster.local"}
            - {name: WATCH_KEY, valueFrom: {secretKeyRef: {name: credentials, key: sentinel-password}}}
          command: [sh, -c, 'sh /settings/primary.sh >/data/primary']
          volumeMounts: &mounts [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}, {name: tls, mountPath: /tls}]
      containers:
        - name: redis
          image: lab.local/databases:1
          env: [*namespace, *domain, {name: DATA_KEY, valueFrom: {secretKeyRef: {name: credentials, key: password}}}]
          command:
            - sh
            - -c
            - |
              self=$(hostname).$DOMAIN primary=$(cat /data/primary)
              [ "$primary" = "$self" ] || follow="--replicaof $primary 6379"
              exec redis-server /settings/redis.conf --replica-announce-ip "$self" --requirepass "$DATA_KEY" --masterauth "$DATA_KEY" $follow
          ports: [{name: redis, containerPort: 6379}]
          volumeMounts: *mounts
      volumes:
        - {name: settings, configMap: {name: cache-settings}}
        - {name: tls, secret: {secretName: credentials, items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: watch, labels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: sentinel}}
spec:
  replicas: 3
  serviceName: watch-members
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: sentinel}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: cache, app.kubernetes.io/component: sentinel}}
    spec:
      containers:
        - name: sentinel
          image: lab.local/databases:1
          env:
            - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: DOMAIN, value: "cache-members.$(NAMESPACE).svc.cluster.local"}
            - {name: DATA_KEY, valueFrom: {secretKeyRef: {name: credentials, key: password}}}
            - {name: WATCH_KEY, valueFrom: {secretKeyRef: {name: credentials, key: sentinel-password}}}
          command:
            - sh
            - -c
            - |
              primary=$(sh /settings/primary.sh)
              until getent hosts "$primary"; do sleep 0.2; done
              { grep '^tls-.*\(file\|replication\)' /settings/redis.conf
                printf '%s\n' 'port 0' 'tls-port 26379' "requirepass \"$WATCH_KEY\""
                printf 'sentinel %s\n' 'resolve-hostnames yes' 'announce-hostnames yes' "monitor cache $primary 6379 2" \
                  "auth-pass cache \"$DATA_KEY\"" 'down-after-milliseconds cache 5000' 'failover-timeout cache 15000'
              } >/data/sentinel.conf
              exec redis-sentinel /data/sentinel.conf
          ports: [{name: sentinel, containerPort: 26379}]
          volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}, {name: tls, mountPath: /tls}]
      volumes:
        - {name: data, emptyDir: {}}
        - {name: settings, configMap: {name: cache-settings}}
        - {name: tls, secret: {secretName: credentials, items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]}}
