# etcd that demands client certificates, and whose members beyond the third join the running cluster. Needs the Secret
# "credentials" (password, tls.crt, tls.key). The password is root's, once "etcdctl auth enable" has been run.
apiVersion: v1
kind: ConfigMap
metadata: {name: kv-settings, labels: {app.kubernetes.io/instance: kv, app.kubernetes.io/component: etcd}}
data:
  etcd.env: |
    ETCD_SNAPSHOT_COUNT=10000
---
apiVersion: v1
kind: Service
metadata: {name: kv-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app.kubernetes.io/instance: kv}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kv, labels: {app.kubernetes.io/instance: kv, app.kubernetes.io/component: etcd}}
spec:
  replicas: 3
  serviceName: kv-members
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: kv, app.kubernetes.io/component: etcd}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: kv, app.kubernetes.io/component: etcd}}
    spec:
      containers:
        - name: etcd
          image: lab.local/databases:1
          env:
            - {name: ETCD_ROOT_PASSWORD, valueFrom: {secretKeyRef: {name: credentials, key: password}}}
            - {name: ETCD_KEY_FILE, value: /tls/tls.key}
          command:
            - sh
            - -c
            - |
              set -a; . /settings/etcd.env
              name=$(hostname) last=2 state=new
              [ "${name##*-}" -le 2 ] || last=${name##*-} state=existing
              exec etcd --name "$name" --data-dir /data/etcd --bcrypt-cost 4 \
                --listen-peer-urls http://0.0.0.0:2380 --initial-advertise-peer-urls "http://$name.kv-members:2380" \
                --listen-client-urls https://0.0.0.0:2379 --advertise-client-urls "https://$name.kv-members:2379" \
                --listen-metrics-urls http://0.0.0.0:2381 --cert-file=/tls/tls.crt --trusted-ca-file /tls/tls.crt --client-cert-auth \
                --initial-cluster-state "$state" \
                --initial-cluster "$(for i in $(seq 0 "$last"); do echo "kv-$i=http://kv-$i.kv-members:2380"; done | paste -sd,)"
          ports: [{name: client, containerPort: 2379}, {name: peer, containerPort: 2380}]
          readinessProbe: {httpGet: {path: /health, port: 2381}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}, {name: tls, mountPath: /tls}]
      volumes:
        - {name: settings, configMap: {name: kv-settings}}
        - {name: tls, secret: {secretName: credentials, items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
