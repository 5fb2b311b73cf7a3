# docker compose up -d --build; see docs/operating.md. Settings go in .env, of which env.example is a start.
name: nativelike

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-environment: &environment
  NATIVELIKE_REDIS_URL: redis://redis:6379/0
  NATIVELIKE_METRICS_PORT: "9464"
  NATIVELIKE_SERVER_PORT: "8000"
  NATIVELIKE_THREADS: ${NATIVELIKE_THREADS:-1}

x-worker: &worker
  <<: *confined
  # With no image name of its own, each service gets a tag for the same layers, and nothing is pulled.
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  env_file: [{path: .env, required: false}]
  environment: *environment
  # Triton loads what it compiles from here.
  tmpfs: ["/tmp:exec,mode=1777,size=256m"]
  # Prometheus finds every worker under this one name.
  networks: {default: {aliases: [workers]}}
  depends_on: {redis: {condition: service_healthy}}
  stop_grace_period: 1m
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        import http.client, os; worker = http.client.HTTPConnection("127.0.0.1", os.environ["NATIVELIKE_METRICS_PORT"]);
        worker.request("GET", "/readyz"); raise SystemExit(worker.getresponse().status != 200)
    interval: 15s
    timeout: 10s
    start_period: 2m

services:
  redis:
    <<: *confined
    image: docker.io/library/redis:7.2-alpine
    user: redis
    working_dir: /data
    entrypoint: [sh, /etc/nativelike/redis.sh, serve]
    environment:
      PORT: "6379"
      MAXMEMORY: ${REDIS_MAXMEMORY:-512mb}
      REDISCLI_AUTH: ${NATIVELIKE_REDIS_PASSWORD:-}
    volumes:
      - redis:/data
      - ../helm/files/redis.sh:/etc/nativelike/redis.sh:ro
    stop_grace_period: 1m
    healthcheck: {test: [CMD, sh, /etc/nativelike/redis.sh, ready], interval: 5s, start_period: 5m}

  score:
    <<: *worker
    command: [score]
    deploy: {replicas: "${CPU_WORKERS:-1}"}
    stop_grace_period: 5m

  score-gpu:
    <<: *worker
    profiles: [gpu]
    build: {context: .., dockerfile: deploy/Dockerfile, args: {VARIANT: gpu}}
    command: [score, --device, cuda, --batch-size, "512"]
    deploy: {resources: {reservations: {devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]}}}
    stop_grace_period: 5m

  bot:
    <<: *worker
    command: [bot]

  server:
    <<: *worker
    command: [serve]
    ports: ["${SERVER_ADDRESS:-127.0.0.1:8000}:8000"]

  ingest-reddit: {<<: *worker, profiles: [reddit], command: [ingest, reddit]}
  ingest-discord: {<<: *worker, profiles: [discord], command: [ingest, discord]}
  ingest-slack: {<<: *worker, profiles: [slack], command: [ingest, slack]}
  ingest-matrix: {<<: *worker, profiles: [matrix], command: [ingest, matrix]}

  ingest-kafka:
    <<: *worker
    profiles: [kafka]
    command: [ingest, kafka]
    environment:
      <<: *environment
      NATIVELIKE_KAFKA_BROKERS: ${NATIVELIKE_KAFKA_BROKERS:-kafka:19092}
      NATIVELIKE_KAFKA_TOPICS: ${NATIVELIKE_KAFKA_TOPICS:-comments}

  # One broker, with no authentication. Producers on this machine reach it at 127.0.0.1:9092.
  kafka:
    <<: *confined
    profiles: [kafka]
    image: docker.io/apache/kafka:3.9.1
    # The image writes its settings file as it starts.
    read_only: false
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_NUM_PARTITIONS: "4"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_HOURS: "48"
      KAFKA_LOG_ROLL_HOURS: "1"
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]

  prometheus:
    <<: *confined
    image: docker.io/prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  # For viewing only: it has no accounts, and keeps nothing.
  grafana:
    <<: *confined
    image: docker.io/grafana/grafana:12.1.1
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/nativelike.json
    ports: ["127.0.0.1:3000:3000"]
    tmpfs: ["/tmp:mode=1777", "/var/lib/grafana:mode=1777"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/nativelike.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/nativelike.yaml:ro
      - ../helm/files/dashboard.json:/etc/dashboards/nativelike.json:ro

volumes:
  redis:
  kafka:
  prometheus:
