# Web, workers, PostgreSQL and Redis on one host. docs/deployment.md says what goes in deploy/.env.
name: stumper

x-stumper: &stumper
  build: {context: .., dockerfile: deploy/Dockerfile}
  env_file: .env
  environment:
    DATABASE_URL: postgres://stumper:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/stumper
    CELERY_BROKER_URL: redis://redis/0
  volumes: ["data:/data"]
  init: true
  restart: unless-stopped

services:
  web:
    <<: *stumper
    command: [stumper, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      start_period: 5m

  worker:
    <<: *stumper
    command: [celery, -A, stumper.celery, worker]
    deploy: {replicas: 2}
    stop_grace_period: 90s # To store the replies that it holds.
    depends_on: &migrated
      web: {condition: service_healthy}

  beat:
    <<: *stumper
    command: [celery, -A, stumper.celery, beat]
    depends_on: *migrated

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: stumper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, stumper]
      interval: 5s
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, ""] # It carries only "there is work".
    restart: unless-stopped

volumes:
  data:
  postgres:
