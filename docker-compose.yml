# A shared server. docs/administrators/administration.md explains the .env file that goes beside this one.
name: catalog-review

x-application: &application
  build: .
  init: true
  restart: unless-stopped
  environment:
    SECRET_KEY: ${SECRET_KEY:?Set SECRET_KEY in .env to 50 or more random characters}
    DATABASE_URL: postgresql://catalog:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/catalog
    REDIS_URL: redis://redis:6379/0
    CATALOG_REVIEW_URL: ${CATALOG_REVIEW_URL:-}
    TZ: ${TZ:-UTC}
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

# Workers and the scheduler touch this file for as long as they can reach the database.
x-pulse: &pulse
  test: ["CMD-SHELL", "find /tmp/pulse -mmin -2 | grep -q ."]
  interval: 30s
  start_period: 60s

services:
  migrate:
    <<: *application
    command: ["catalog-review", "migrate"]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *application
    command: ["catalog-review", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      start_period: 60s

  # Scale this one: docker compose up --detach --scale worker=4
  worker:
    <<: *application
    command: ["catalog-review", "worker", "--lane", "bulk", "--pulse", "/tmp/pulse"]
    healthcheck: *pulse

  interactive-worker:
    <<: *application
    command: ["catalog-review", "worker", "--lane", "interactive", "--pulse", "/tmp/pulse"]
    healthcheck: *pulse

  scheduler:
    <<: *application
    command: ["catalog-review", "scheduler", "--pulse", "/tmp/pulse"]
    healthcheck: *pulse

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: >-
      postgres -c shared_buffers=512MB -c max_wal_size=4GB -c random_page_cost=1.1
      -c effective_io_concurrency=64 -c jit=off
    shm_size: 512mb
    environment:
      POSTGRES_USER: catalog
      POSTGRES_DB: catalog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "catalog"]
      interval: 5s
      retries: 20

  # Redis only wakes the workers. The jobs are in PostgreSQL, so it needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
