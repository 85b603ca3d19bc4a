# Temporal on PostgreSQL, its web UI, and a worker that acts with your kubeconfig. See docs/deployment.md.
#
#   mvn -Pimage -pl worker -am package -DskipTests
#   DBOPS_UID=$(id -u) docker compose up --detach
name: dbops

x-database: &database
  DB: postgres12
  DB_PORT: "5432"
  POSTGRES_SEEDS: postgresql
  POSTGRES_USER: temporal
  POSTGRES_PWD: &password ${DBOPS_DATABASE_PASSWORD:-temporal}

services:
  postgresql:
    image: postgres:16.10
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: *password
    volumes:
      - history:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image first runs a server on its socket alone, to initialise the data.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=temporal]
      interval: 3s
      retries: 40

  schema:
    image: temporalio/admin-tools:1.30.1
    depends_on:
      postgresql: {condition: service_healthy}
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgresql
      SQL_PORT: "5432"
      SQL_USER: temporal
      SQL_PASSWORD: *password
    entrypoint: [/bin/sh, -ec]
    command:
      - |
        prepare() {
          temporal-sql-tool --db "$$1" create
          temporal-sql-tool --db "$$1" setup-schema -v 0.0
          temporal-sql-tool --db "$$1" update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        prepare temporal temporal
        prepare temporal_visibility visibility

  temporal:
    image: temporalio/server:1.30.1
    restart: unless-stopped
    depends_on:
      schema: {condition: service_completed_successfully}
    environment:
      <<: *database
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
    configs:
      - {source: dynamic, target: /etc/temporal/dynamic.yaml}
    ports:
      - 127.0.0.1:7233:7233
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 3s
      retries: 40

  namespace:
    image: temporalio/admin-tools:1.30.1
    depends_on:
      temporal: {condition: service_healthy}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [/bin/sh, -c]
    command:
      - |
        for try in $$(seq 60); do
          temporal operator namespace describe -n default && exit 0
          temporal operator namespace create -n default --retention 720h || sleep 2
        done
        exit 1

  ui:
    image: temporalio/ui:2.34.0
    restart: unless-stopped
    depends_on:
      temporal: {condition: service_healthy}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:8233:8080
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/"]
      interval: 10s

  worker:
    image: ${DBOPS_IMAGE:-dbops-worker:0.3.0}
    pull_policy: never
    restart: unless-stopped
    depends_on:
      namespace: {condition: service_completed_successfully}
    command: [worker, "--listen=127.0.0.1:9090"]
    # A kubeconfig often names an API server on this machine's loopback, as those of kind and k3s do.
    network_mode: host
    user: "${DBOPS_UID:-1000}" # the kubeconfig's owner
    read_only: true
    cap_drop: [ALL]
    tmpfs:
      - /tmp:exec,mode=1777
    stop_grace_period: 30s
    environment:
      TEMPORAL_ADDRESS: 127.0.0.1:7233
      KUBECONFIG: /kubeconfig
      DBOPS_WEBHOOK_URL: ${DBOPS_WEBHOOK_URL:-}
    volumes:
      - type: bind
        source: ${KUBECONFIG:-~/.kube/config}
        target: /kubeconfig
        read_only: true
        bind: {create_host_path: false}
    healthcheck:
      # A JRE image need not have curl.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/9090 && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 && grep -qx ok <&3
      interval: 10s
      timeout: 15s
      start_period: 60s

configs:
  dynamic:
    content: |
      # The SQL schema has room for no longer an id.
      limit.maxIDLength:
        - value: 255

volumes:
  history:
