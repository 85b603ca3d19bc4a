# MySQL Group Replication, three members and one primary, with the official image's variables and paths.
# Needs `e2e/lab need mysql`. Its probe only dials the port, so a member is Ready before it has joined.
apiVersion: v1
kind: Secret
metadata: {name: mysql}
stringData: {MYSQL_ROOT_PASSWORD: lab-only-password}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mysql-settings, labels: {app.kubernetes.io/instance: mysql, app.kubernetes.io/component: mysql}}
data:
  my.cnf: |
    [mysqld]
    user = root
    datadir = /var/lib/mysql/data
    socket = /tmp/mysql.sock
    mysqlx = OFF
    skip_name_resolve
    innodb_buffer_pool_size = 32M
    innodb_redo_log_capacity = 16M
    log_bin = binlog
    relay_log = relay
    gtid_mode = ON
    enforce_gtid_consistency = ON
    super_read_only = ON
    plugin_load_add = group_replication.so
    plugin_load_add = mysql_clone.so
    group_replication_group_name = 5d1f6c1e-7a53-4c0b-9d55-0c1b7ab00001
    group_replication_group_seeds = mysql-0.mysql-members:33061,mysql-1.mysql-members:33061,mysql-2.mysql-members:33061
    group_replication_recovery_get_public_key = ON
    group_replication_start_on_boot = ON
---
apiVersion: v1
kind: Service
metadata: {name: mysql-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app.kubernetes.io/instance: mysql}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mysql, labels: {app.kubernetes.io/instance: mysql, app.kubernetes.io/component: mysql}}
spec:
  replicas: 3
  serviceName: mysql-members
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: mysql, app.kubernetes.io/component: mysql}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: mysql, app.kubernetes.io/component: mysql}}
    spec:
      containers:
        - name: mysql
          image: lab.local/mysql:1
          command:
            - sh
            - -ec
            - |
              if [ ! -d /var/lib/mysql/data/mysql ]; then
                rm -rf /var/lib/mysql/new /var/lib/mysql/data
                cat >/tmp/first.sql <<E
              SET sql_log_bin = 0;
              ALTER USER root@localhost IDENTIFIED BY '$MYSQL_ROOT_PASSWORD';
              CREATE USER root IDENTIFIED BY '$MYSQL_ROOT_PASSWORD';
              GRANT ALL ON *.* TO root WITH GRANT OPTION;
              CHANGE REPLICATION SOURCE TO SOURCE_USER = 'root', SOURCE_PASSWORD = '$MYSQL_ROOT_PASSWORD' FOR CHANNEL 'group_replication_recovery';
              SHUTDOWN;
              E
                set -- --no-defaults --user=root --datadir=/var/lib/mysql/new --socket=/tmp/first.sock --mysqlx=OFF --log-bin=binlog --relay-log=relay \
                  --innodb-redo-log-capacity=16M
                mysqld "$@" --initialize-insecure
                mysqld "$@" --skip-networking --gtid-mode=ON --enforce-gtid-consistency --init-file=/tmp/first.sql
                mv /var/lib/mysql/new /var/lib/mysql/data
                # The founder would otherwise spend a minute looking for a group.
                [ "$(hostname)" != mysql-0 ] || first=--skip-group-replication-start-on-boot
              fi
              name=$(hostname)
              until getent hosts "$name.mysql-members"; do sleep 0.5; done
              exec mysqld --defaults-file=/settings/my.cnf $first --server-id="$((${name##*-} + 1))" --report-host="$name.mysql-members" \
                --group-replication-local-address="$name.mysql-members:33061" --group-replication-ip-allowlist=10.0.0.0/8
          envFrom: [{secretRef: {name: mysql}}]
          ports: [{name: mysql, containerPort: 3306}, {name: group, containerPort: 33061}]
          readinessProbe: {tcpSocket: {port: 3306}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /var/lib/mysql}, {name: settings, mountPath: /settings}]
      volumes: [{name: settings, configMap: {name: mysql-settings}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
# Founds the group, once. After a stop, dbops does that.
apiVersion: batch/v1
kind: Job
metadata: {name: found-mysql}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: found
          image: lab.local/mysql:1
          envFrom: [{secretRef: {name: mysql}}]
          command:
            - sh
            - -c
            - |
              founders=3
              sql() { MYSQL_PWD=$MYSQL_ROOT_PASSWORD mysql -h "mysql-$1.mysql-members" -NBe "$2"; }
              joined() { sql "$1" 'SELECT MEMBER_STATE FROM performance_schema.replication_group_members' | grep -qE 'ONLINE|RECOVERING'; }
              until joined 0; do
                sql 0 'SET GLOBAL group_replication_bootstrap_group = ON; START GROUP_REPLICATION' || sleep 1
              done
              sql 0 'SET GLOBAL group_replication_bootstrap_group = OFF'
              for member in $(seq $((founders - 1))); do
                until joined "$member"; do sql "$member" 'START GROUP_REPLICATION' || sleep 1; done
              done
