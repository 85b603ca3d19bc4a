# What the stand-in's pods and Jobs use. A switchover only prints its candidate, and the stand-in then moves the label.
apiVersion: v1
kind: ConfigMap
metadata: {name: scripts}
data:
  switchover.sh: |
    [ "$PASSWORD $FROM_PRIMARY" = "secret inherited" ] || exit 1
    [ "$KB_REPLICATION_PRIMARY_POD_FQDN" = "$KB_REPLICATION_PRIMARY_POD_NAME.shop-db-headless" ] || exit 1
    echo "$KB_SWITCHOVER_CANDIDATE_FQDN"
  agent.sh: |
    while read -r name value && [ -n "$value" ]; do [ "$name" = Content-Length: ] && length=$(echo "$value" | tr -d '\r'); done
    { head -c "$length"; echo; } >/proc/1/fd/1
    printf 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}'
---
apiVersion: v1
kind: Secret
metadata: {name: shop-conn-credential}
stringData: {password: secret}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop-db-settings}
data: {server.conf: "earlier=kept\npage=8\nsize=1\n"}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: stand-in}
provisioner: kubernetes.io/no-provisioner
allowVolumeExpansion: true
