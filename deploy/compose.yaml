# The whole cluster on one machine. It needs four secrets in deploy/.env: see docs/operators/operations.md.

x-database: &database
  FLIPLOG_DATABASE_URL: postgresql://fliplog@postgres:5432/fliplog
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}

x-settings: &settings
  <<: *database
  FLIPLOG_KAFKA: kafka:19092
  FLIPLOG_URL: http://gateway:8000
  FLIPLOG_SECRET: ${FLIPLOG_SECRET:?set it in deploy/.env}

x-fliplog: &fliplog
  image: fliplog:2.0.0
  environment: *settings
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *fliplog
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    migration:
      condition: service_completed_successfully
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import urllib.request as http; http.urlopen("http://127.0.0.1:8000/readyz")
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: fliplog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    networks: [default, database]
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server that sets up a new volume does not answer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, fliplog]
      interval: 2s
      retries: 60

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 15s
      retries: 10

  migration:
    <<: *fliplog
    # Builds the image that every service but the host runs.
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [db, upgrade]
    depends_on:
      postgres:
        condition: service_healthy
      kafka:
        condition: service_healthy

  roles:
    image: postgres:15
    environment:
      <<: *database
      HOST_PASSWORD: ${HOST_PASSWORD:?set it in deploy/.env}
    volumes: ["./roles.sql:/roles.sql:ro"]
    command:
      - sh
      - -c
      - >-
        echo "ALTER ROLE fliplog_host PASSWORD :'password'" | psql "$$FLIPLOG_DATABASE_URL"
        -v ON_ERROR_STOP=1 -v password="$$HOST_PASSWORD" -f /roles.sql -f -
    depends_on:
      migration:
        condition: service_completed_successfully

  command:
    <<: *service
    command: [run, command, --host, 0.0.0.0, --port, "8000"]

  projector:
    <<: *service
    command: [run, projector, --host, 0.0.0.0, --port, "8000"]

  bot:
    <<: *service
    command: [run, bot, --host, 0.0.0.0, --port, "8000"]

  arena:
    <<: *service
    command: [run, arena, --host, 0.0.0.0, --port, "8000"]

  host:
    <<: *service
    command: [run, host, --host, 0.0.0.0, --port, "8000"]
    image: fliplog-host:2.0.0
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: host
    # It runs strangers' code, so it has its own role, no secret, and a route only to Postgres.
    environment:
      FLIPLOG_DATABASE_URL: postgresql://fliplog_host@postgres:5432/fliplog
      PGPASSWORD: ${HOST_PASSWORD:?set it in deploy/.env}
    networks: [database]
    # Docker's defaults forbid the namespaces and the mounts that bubblewrap makes.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    tmpfs: ["/tmp:exec,size=2g,mode=1777"]
    mem_limit: 6g
    pids_limit: 2048
    depends_on:
      roles:
        condition: service_completed_successfully

  gateway:
    <<: *service
    command: [run, gateway, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *settings
      # Right both in this container and on the host, where the links that it prints are opened.
      FLIPLOG_URL: http://127.0.0.1:8000
      # A proxy on the host arrives from Docker's bridge. Keep the port below on loopback.
      FLIPLOG_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      FLIPLOG_PROXY_HOPS: "1"
      FLIPLOG_CHECKPOINT_KEY: ${FLIPLOG_CHECKPOINT_KEY:?set it in deploy/.env}
    ports: ["127.0.0.1:8000:8000"]

networks:
  database:
    internal: true

volumes:
  postgres:
  kafka:
