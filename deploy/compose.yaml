# The mesh on one machine; see deploy/README.md. `make mesh` starts local processes from this file.
name: tailorbird

# A setting with no value is passed on from deploy/.env or the shell, if it is set there.
x-settings: &settings
  OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4317
  OTEL_METRIC_EXPORT_INTERVAL: "10000"
  TAILORBIRD_LOG_LEVEL:
  TAILORBIRD_MODEL_TIMEOUT:

x-database: &database
  TAILORBIRD_DATABASE_URL: postgresql://tailorbird:${POSTGRES_PASSWORD:?see deploy/README.md}@postgres:5432/tailorbird

x-member: &member
  TAILORBIRD_REDIS_URL: redis://:${REDIS_PASSWORD:?see deploy/README.md}@redis:6379
  TAILORBIRD_MESH_TOKEN: ${TAILORBIRD_MESH_TOKEN:?see deploy/README.md}

x-container: &container
  image: tailorbird:local
  pull_policy: never
  read_only: true
  tmpfs: ["/tmp:mode=1777,size=1g"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # A worker lets its calls finish, and then sends its last spans.
  stop_grace_period: 30s

x-grpc-health: &grpc-health
  test: [CMD, tailorbird, probe, "127.0.0.1:50051"]
  interval: 15s
  timeout: 10s
  start_period: 60s

x-worker: &worker
  <<: *container
  environment:
    <<: [*settings, *member]
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    TAILORBIRD_MODEL:
    TAILORBIRD_WRITER_MODEL:
    TAILORBIRD_MODEL_CALLS:
    TAILORBIRD_WORKER_CALLS:
    TAILORBIRD_COVERAGE_WEIGHT:
    TAILORBIRD_SEMANTIC_WEIGHT:
  # For a model that runs on this machine.
  extra_hosts: ["host.docker.internal:host-gateway"]
  healthcheck: *grpc-health
  depends_on:
    redis: {condition: service_healthy}

services:
  gateway:
    <<: *container
    command: [serve, gateway, --listen, "0.0.0.0:8321"]
    environment:
      <<: *settings
      TAILORBIRD_TARGET: dns:///orchestrator:50051
      TAILORBIRD_PAGE_HOSTS:
    ports: ["127.0.0.1:${PAGE_PORT-8321}:8321"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client as http; page = http.HTTPConnection('127.0.0.1:8321');
          page.request('GET', '/healthz'); assert page.getresponse().status == 200
      interval: 15s
      timeout: 10s
      start_period: 60s
    depends_on:
      orchestrator: {condition: service_healthy}

  orchestrator:
    <<: *container
    command: [serve, orchestrator, --listen, "0.0.0.0:50051"]
    environment:
      <<: [*settings, *database, *member]
      # Docker's DNS gives the address of every replica, and calls go round them.
      TAILORBIRD_PARSER_TARGET: dns:///parser:50051
      TAILORBIRD_SCORER_TARGET: dns:///scorer:50051
      TAILORBIRD_REWRITER_TARGET: dns:///rewriter:50051
      TAILORBIRD_INTERVIEWER_TARGET: dns:///interviewer:50051
      TAILORBIRD_PLAN:
      TAILORBIRD_TENANT_PLANS:
      TAILORBIRD_PAID_RUNS_AT_ONCE:
      TAILORBIRD_MODEL_REQUESTS_PER_MINUTE:
      TAILORBIRD_INTERVIEW_TURNS:
      TAILORBIRD_RETENTION_DAYS:
      TAILORBIRD_FETCH_POSTINGS:
      TAILORBIRD_FETCH_PRIVATE_NETWORKS:
      TAILORBIRD_WEBHOOK_PRIVATE_NETWORKS:
    ports: ["127.0.0.1:${API_PORT-50051}:50051"]
    networks: [default, database]
    healthcheck: *grpc-health
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
      parser: {condition: service_healthy}
      scorer: {condition: service_healthy}
      rewriter: {condition: service_healthy}
      interviewer: {condition: service_healthy}

  parser:
    <<: *worker
    command: [serve, parser, --listen, "0.0.0.0:50051"]

  scorer:
    <<: *worker
    command: [serve, scorer, --listen, "0.0.0.0:50051"]
    # This worker and the next two each hold the entailment model.
    mem_reservation: 768m
    mem_limit: 2g

  rewriter:
    <<: *worker
    command: [serve, rewriter, --listen, "0.0.0.0:50051"]
    mem_reservation: 640m
    mem_limit: 2g

  interviewer:
    <<: *worker
    command: [serve, interviewer, --listen, "0.0.0.0:50051"]
    mem_reservation: 640m
    mem_limit: 2g

  migrate:
    <<: *container
    # The one service that builds the image, which the others use.
    build: {context: .., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: [migrate]
    environment: *database
    restart: "no"
    networks: [database]
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tailorbird
      POSTGRES_DB: tailorbird
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see deploy/README.md}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [database]
    shm_size: 256m
    restart: unless-stopped
    healthcheck:
      # Over TCP, as the server that sets a new database up answers only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tailorbird]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    # Nothing is saved: all that Redis holds may be lost.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?see deploy/README.md}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see deploy/README.md}
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      retries: 30

  collector:
    image: otel/opentelemetry-collector:0.139.0
    command: [--config, /etc/collector.yaml]
    volumes: ["./collector.yaml:/etc/collector.yaml:ro"]
    ports: ["127.0.0.1:8889:8889"]
    restart: unless-stopped

  jaeger:
    image: jaegertracing/jaeger:2.9.0
    ports: ["127.0.0.1:16686:16686"]
    restart: unless-stopped

networks:
  database: {internal: true}

volumes:
  postgres:
