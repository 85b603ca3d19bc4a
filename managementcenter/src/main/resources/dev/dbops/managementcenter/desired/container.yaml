# The fixed part of Management Center's container. CenterStatefulSet adds what comes from the spec.
name: management-center
ports:
  - {name: mancenter-port, containerPort: 8080, protocol: TCP}
volumeMounts:
  - {name: mancenter-storage, mountPath: /data}
  - {name: tmp-vol, mountPath: /tmp}
  - {name: config, mountPath: /config}
livenessProbe:
  httpGet: {port: 8081}
  initialDelaySeconds: 10
  timeoutSeconds: 10
  periodSeconds: 10
  successThreshold: 1
  failureThreshold: 10
readinessProbe:
  tcpSocket: {port: 8080}
  initialDelaySeconds: 10
  timeoutSeconds: 10
  periodSeconds: 10
  successThreshold: 1
  failureThreshold: 10
securityContext:
  runAsNonRoot: true
  readOnlyRootFilesystem: true
  privileged: false
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
