# dbops apply -f examples/management-center.yaml
apiVersion: hazelcast.com/v1alpha1
kind: ManagementCenter
metadata:
  name: console
spec:
  externalConnectivity:
    type: ClusterIP
  hazelcastClusters:
    - name: dev
      address: hazelcast
