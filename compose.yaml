# Postgres, two servers behind Caddy, and a worker. docs/reference/scaling.md explains it.
name: daykeeper

x-daykeeper: &daykeeper
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    DAYKEEPER_DATABASE_URL: postgresql://daykeeper@database/daykeeper
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    DAYKEEPER_PUBLIC_URL: ${DAYKEEPER_PUBLIC_URL:-http://localhost}
    # Only Caddy can reach a server, from whichever address Docker gives it.
    DAYKEEPER_TRUSTED_PROXIES: '["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"]'
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: daykeeper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, daykeeper]
      interval: 2s
      retries: 30

  web:
    <<: *daykeeper
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8330/readyz', timeout=5)"]
      start_period: 60s

  worker:
    <<: *daykeeper
    command: [worker]

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DAYKEEPER_PUBLIC_URL: ${DAYKEEPER_PUBLIC_URL:-http://localhost}
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    ports:
      - ${LISTEN_ON:-127.0.0.1}:80:80
      - ${LISTEN_ON:-127.0.0.1}:443:443
    volumes:
      - certificates:/data
    depends_on: [web]

configs:
  caddyfile:
    content: |
      {$$DAYKEEPER_PUBLIC_URL} {
        reverse_proxy {
          dynamic a web 8330 {
            refresh 5s
          }
          lb_try_duration 15s
        }
      }

volumes:
  database:
  certificates:
