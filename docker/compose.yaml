# The whole stack on one Docker host. It publishes its ports on loopback alone, and does not start
# until it is given its secrets: see docs/operations.md.
name: groundswell

x-groundswell: &groundswell
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped

x-settings: &settings
  GROUNDSWELL_KAFKA__SERVERS: kafka:19092
  GROUNDSWELL_FLINK__URL: http://jobmanager:8081
  GROUNDSWELL_REDIS__URL: redis://redis:6379
  GROUNDSWELL_REDIS__PASSWORD: ${REDIS_PASSWORD:?set it in docker/.env}
  GROUNDSWELL_HISTORY__URL: clickhouse://groundswell@clickhouse:9000
  GROUNDSWELL_HISTORY__PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in docker/.env}
  GROUNDSWELL_API__TOKEN: ${API_TOKEN:?set it in docker/.env}

x-checks: &checks
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 2m

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: STACK://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: STACK://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STACK:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      <<: *checks
      test: /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server kafka:19092 >/dev/null
      interval: 30s
      timeout: 30s

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?}"]
    volumes: ["redis:/data"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      <<: *checks
      test: redis-cli ping | grep -q PONG

  clickhouse:
    image: clickhouse/clickhouse-server:25.8
    restart: unless-stopped
    volumes: ["clickhouse:/var/lib/clickhouse"]
    ulimits:
      nofile: 262144
    environment:
      CLICKHOUSE_USER: groundswell
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?}
    healthcheck:
      <<: *checks
      test: wget -q --spider http://clickhouse:8123/ping

  jobmanager:
    <<: *groundswell
    command: >-
      jobmanager.sh start-foreground
      -D jobmanager.rpc.address=jobmanager -D jobmanager.bind-host=0.0.0.0
      -D rest.address=jobmanager -D rest.bind-address=0.0.0.0 -D web.submit.enable=false
    ports: ["127.0.0.1:8081:8081"]
    volumes: ["state:/var/lib/groundswell/state"]
    healthcheck:
      <<: *checks
      test: curl -fsS -o /dev/null http://127.0.0.1:8081/overview

  taskmanager:
    <<: *groundswell
    command: >-
      taskmanager.sh start-foreground
      -D jobmanager.rpc.address=jobmanager
      -D taskmanager.host=taskmanager -D taskmanager.bind-host=0.0.0.0
    volumes: ["state:/var/lib/groundswell/state"]
    depends_on:
      jobmanager: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test: curl -fsS -o /dev/null http://127.0.0.1:9249/metrics

  # Ends when the job does, and so is restarted, and submits it again from its last checkpoint.
  job:
    <<: *groundswell
    command: groundswell submit --attach
    environment: *settings
    volumes: ["state:/var/lib/groundswell/state"]
    depends_on:
      kafka: { condition: service_healthy }
      redis: { condition: service_healthy }
      clickhouse: { condition: service_healthy }
      taskmanager: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test: curl -fsS http://jobmanager:8081/jobs | grep -q RUNNING

  api:
    <<: *groundswell
    command: groundswell serve --host 0.0.0.0
    environment: *settings
    volumes: ["decisions:/var/lib/groundswell/decisions"]
    depends_on:
      redis: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test: curl -fsS -o /dev/null http://127.0.0.1:8000/readyz

  worker:
    <<: *groundswell
    command: groundswell worker
    environment: *settings
    volumes: ["decisions:/var/lib/groundswell/decisions"]
    depends_on:
      redis: { condition: service_healthy }

  cache:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      api: { condition: service_healthy, restart: true }
    healthcheck:
      <<: *checks
      test: wget -q --spider http://127.0.0.1:8080/healthz

volumes:
  kafka:
  redis:
  clickhouse:
  state:
  decisions:
