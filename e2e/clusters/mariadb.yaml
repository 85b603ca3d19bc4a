# One MariaDB. Its option file is mounted by subPath, so a running pod never sees a change. Needs `e2e/lab need mariadb`.
apiVersion: v1
kind: ConfigMap
metadata: {name: mysql-settings}
data:
  own.cnf: |
    [mysqld]
    user = root
    datadir = /var/lib/mysql/data
    socket = /tmp/mysql.sock
    skip_name_resolve
    innodb_buffer_pool_size = 32M
    innodb_log_file_size = 16M
---
apiVersion: v1
kind: Service
metadata: {name: mysql-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app.kubernetes.io/instance: mysql}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mysql, labels: {app.kubernetes.io/instance: mysql, app.kubernetes.io/component: mariadb}}
spec:
  replicas: 1
  serviceName: mysql-members
  selector: {matchLabels: {app.kubernetes.io/instance: mysql}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: mysql}}
    spec:
      containers:
        - name: mysql
          image: lab.local/mariadb:1
          env: [{name: MARIADB_ROOT_PASSWORD, value: lab-only-password}]
          command:
            - sh
            - -ec
            - |
              [ -d /var/lib/mysql/data/mysql ] || mariadb-install-db --skip-test-db --auth-root-authentication-method=normal >/dev/null
              cat >/tmp/first.sql <<E
              ALTER USER root@localhost IDENTIFIED BY '$MARIADB_ROOT_PASSWORD';
              GRANT ALL ON *.* TO root IDENTIFIED BY '$MARIADB_ROOT_PASSWORD';
              E
              exec mariadbd --init-file=/tmp/first.sql
          readinessProbe: {tcpSocket: {port: 3306}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /var/lib/mysql}, {name: settings, mountPath: /etc/mysql/conf.d/own.cnf, subPath: own.cnf}]
      volumes: [{name: settings, configMap: {name: mysql-settings}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
