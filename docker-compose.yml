# Postgres, the migration and the API, reachable from this machine only.

x-store: &store
  build: .
  environment:
    EVENTSTORE_DATABASE_URL: postgresql://eventstore@postgres/eventstore
    PGPASSWORD: ${POSTGRES_PASSWORD:-eventstore}
    # For large files in a bucket. Each is passed on only if it is set where you run Compose.
    EVENTSTORE_FILES_URL:
    AWS_ENDPOINT_URL:
    AWS_DEFAULT_REGION:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: eventstore
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-eventstore}
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it sets itself up, the image runs a server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=eventstore]
      interval: 2s
      timeout: 3s
      retries: 30

  migrate:
    <<: *store
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *store
    command: [serve, --host=0.0.0.0]
    ports:
      - 127.0.0.1:${API_PORT:-8000}:8000
    depends_on:
      migrate:
        condition: service_completed_successfully
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/readyz")
      interval: 5s
      timeout: 3s
      retries: 12

volumes:
  data:
