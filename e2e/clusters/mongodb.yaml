# A MongoDB replica set of three, with the official image's variables and paths. Needs `e2e/lab need mongodb`.
# Its probe only dials the port, so a member is Ready long before it is in sync.
apiVersion: v1
kind: Secret
metadata: {name: mongo}
stringData: {password: lab-only-password, key: labOnlyKeyOfTheReplicaSet}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mongo-settings, labels: {app.kubernetes.io/instance: mongo, app.kubernetes.io/component: mongodb}}
data:
  mongod.conf: |
    net:
      bindIpAll: true
    replication:
      replSetName: mongo
    security:
      keyFile: /secrets/key
    storage:
      dbPath: /data/db
      wiredTiger:
        engineConfig:
          cacheSizeGB: 0.25
    systemLog:
      quiet: true
    setParameter:
      shutdownTimeoutMillisForSignaledShutdown: 2000
      diagnosticDataCollectionEnabled: false
---
apiVersion: v1
kind: Service
metadata: {name: mongo-members}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app.kubernetes.io/instance: mongo}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mongo, labels: {app.kubernetes.io/instance: mongo, app.kubernetes.io/component: mongodb}}
spec:
  replicas: 3
  serviceName: mongo-members
  podManagementPolicy: Parallel
  selector: {matchLabels: {app.kubernetes.io/instance: mongo, app.kubernetes.io/component: mongodb}}
  template:
    metadata: {labels: {app.kubernetes.io/instance: mongo, app.kubernetes.io/component: mongodb}}
    spec:
      containers:
        - name: mongodb
          image: lab.local/mongodb:1
          command: [mongod, --config, /settings/mongod.conf]
          env:
            - {name: MONGO_INITDB_ROOT_USERNAME, value: root}
            - {name: MONGO_INITDB_ROOT_PASSWORD_FILE, value: /secrets/password}
          ports: [{name: mongodb, containerPort: 27017}]
          readinessProbe: {tcpSocket: {port: 27017}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data/db}, {name: settings, mountPath: /settings}, {name: secrets, mountPath: /secrets}]
      volumes: [{name: settings, configMap: {name: mongo-settings}}, {name: secrets, secret: {secretName: mongo, defaultMode: 0400}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
# Founds the set and makes its first user, once.
apiVersion: batch/v1
kind: Job
metadata: {name: found-mongo}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: found
          image: lab.local/mongodb:1
          envFrom: [{secretRef: {name: mongo}}]
          command:
            - mongosh
            - --nodb
            - --quiet
            - --eval
            - |
              const founders = 3;
              const members = [...Array(founders).keys()].map(_id => ({_id, host: `mongo-${_id}.mongo-members:27017`}));
              function until(work, done) {
                for (;; sleep(500)) {
                  try { work(); return; } catch (failure) { if (failure.code === done) return; print(failure.message); }
                }
              }
              const admin = (hosts, options) =>
                new Mongo(`mongodb://__system:${process.env.key}@${hosts}/?authSource=local&${options}`).getDB('admin');
              until(() => admin(members[0].host, 'directConnection=true').runCommand({replSetInitiate: {_id: 'mongo', members}}), 23);
              until(() => admin(members[0].host, 'directConnection=true').runCommand({replSetStepUp: 1}));
              until(() => admin(members.map(each => each.host), 'replicaSet=mongo')
                .createUser({user: 'root', pwd: process.env.password, roles: ['root']}), 51003);
