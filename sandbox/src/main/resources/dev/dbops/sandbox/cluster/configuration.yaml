apiVersion: v1
kind: ConfigMap
metadata:
  name: $NAME
data:
  db.properties: |
    # A simulated database
    log_level=info
    cache_size=64
    page_size=8
