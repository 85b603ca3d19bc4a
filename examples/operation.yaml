# Restarts the members of the database pg, one at a time. See docs/resource.md.
apiVersion: dbops.dev/v1alpha1
kind: Operation
metadata: {name: restart-pg}
spec:
  type: Restart
  cluster: pg
  options: {reason: trying the resource}
