# docs/deployment.md says how to start it.
name: teamlore

x-teamlore: &teamlore
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://teamlore:${POSTGRES_PASSWORD:?Put a random POSTGRES_PASSWORD in .env}@postgres/teamlore
    REDIS_URL: redis://:${REDIS_PASSWORD:?Put a random REDIS_PASSWORD in .env}@redis
    TEAMLORE_SECRET_KEY: ${TEAMLORE_SECRET_KEY:?Put a random TEAMLORE_SECRET_KEY in .env}
    TEAMLORE_LOG_LEVEL: ${TEAMLORE_LOG_LEVEL:-INFO}
  volumes:
    - data:/data
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-heartbeat: &heartbeat
  # The heartbeat goes from the scheduler through the broker to a worker, and the web server reports it.
  test: ["CMD", "python", "-c", "import json, urllib.request as r; assert json.load(r.urlopen(r.Request('http://web:8000/healthz', headers={'Host': 'localhost'})))['worker'] == 'ok'"]
  interval: 30s
  start_period: 60s

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # A failed statement, and the detail of its error, can hold a memory's text.
    command: postgres -c shared_buffers=512MB -c work_mem=16MB -c random_page_cost=1.1 -c max_connections=200 -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 512mb
    environment:
      POSTGRES_USER: teamlore
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a random POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=teamlore"]
      interval: 5s
      retries: 20

  redis:
    image: redis:8
    restart: unless-stopped
    # Postgres records all work, so the broker keeps nothing.
    command: ["redis-server", "--save", "", "--requirepass", "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

  migrate:
    <<: *teamlore
    command: ["teamlore", "migrate"]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *teamlore
    command: ["teamlore", "web", "--host", "0.0.0.0"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *teamlore
    command: ["teamlore", "worker", "--queue", "quick"]
    healthcheck: *heartbeat

  slow-worker:
    <<: *teamlore
    command: ["teamlore", "worker", "--queue", "slow"]

  scheduler:
    <<: *teamlore
    command: ["teamlore", "scheduler"]
    healthcheck: *heartbeat

volumes:
  postgres:
  data:
