# One host on a PostgreSQL of its own. Set DATABASE_PASSWORD, and run: docker compose -f deploy/compose.yaml up
services:
  purlin:
    build: ..
    init: true
    restart: unless-stopped
    stop_grace_period: 45s
    ports: ["127.0.0.1:8080:8080"]
    environment:
      PURLIN_DATABASE_URL: postgres://purlin@database/purlin?sslmode=disable
      PGPASSWORD: ${DATABASE_PASSWORD:?}
    volumes: ["purlin:/var/lib/purlin"]
    depends_on:
      database: { condition: service_healthy }

  database:
    # The image's pg_dump is of this version.
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: purlin
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U purlin
      interval: 2s
      retries: 30

volumes:
  purlin:
  database:
