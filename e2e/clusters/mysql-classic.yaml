# MySQL 8.4 with classic replication. mysql-0 is the primary, and every other pod replays its binary log from the beginning.
# Needs `e2e/lab need mysql-8.4`. No file is mounted.
apiVersion: v1
kind: Service
metadata: {name: mysql-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app.kubernetes.io/instance: mysql}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mysql, labels: {app.kubernetes.io/instance: mysql, app.kubernetes.io/component: mysql}}
spec:
  replicas: 2
  serviceName: mysql-members
  selector: {matchLabels: {app.kubernetes.io/instance: mysql}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: mysql}}
    spec:
      containers:
        - name: mysql
          image: lab.local/mysql-8.4:1
          env: [{name: MYSQL_ROOT_PASSWORD, value: lab-only-password}]
          command:
            - sh
            - -ec
            - |
              name=$(hostname)
              set -- --user=root --datadir=/var/lib/mysql/data --socket=/tmp/mysql.sock --mysqlx=OFF --skip-name-resolve \
                --innodb-buffer-pool-size=32M --innodb-redo-log-capacity=16M --relay-log=relay --server-id="$((${name##*-} + 1))"
              [ "$name" = mysql-0 ] || follow="CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'mysql-0.mysql-members', SOURCE_USER = 'root', SOURCE_PASSWORD = '$MYSQL_ROOT_PASSWORD', GET_SOURCE_PUBLIC_KEY = 1, SOURCE_CONNECT_RETRY = 1, SOURCE_RETRY_COUNT = 86400;"
              if [ ! -d /var/lib/mysql/data/mysql ]; then
                cat >/tmp/first.sql <<E
              SET sql_log_bin = 0;
              ALTER USER root@localhost IDENTIFIED BY '$MYSQL_ROOT_PASSWORD';
              CREATE USER root IDENTIFIED BY '$MYSQL_ROOT_PASSWORD';
              GRANT ALL ON *.* TO root WITH GRANT OPTION;
              $follow
              SHUTDOWN;
              E
                mysqld "$@" --initialize-insecure
                mysqld "$@" --skip-networking --skip-replica-start --init-file=/tmp/first.sql
              fi
              exec mysqld "$@" ${follow:+--read-only}
          readinessProbe: {tcpSocket: {port: 3306}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /var/lib/mysql}]
      volumes: []
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
