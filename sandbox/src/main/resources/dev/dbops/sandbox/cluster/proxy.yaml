apiVersion: apps/v1
kind: Deployment
metadata:
  name: $NAME
  labels: {app.kubernetes.io/instance: $CLUSTER}
spec:
  replicas: $REPLICAS
  selector:
    matchLabels: {app: $NAME}
  template:
    metadata:
      labels: {app: $NAME}
    spec:
      containers:
        - name: proxy
          image: example/proxy:1
