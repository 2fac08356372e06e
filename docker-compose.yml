# Postgres, the migration, the API and a proxy, reachable from this machine only.

x-store: &store
  build: .
  environment: &environment
    EVENTSTORE_DATABASE_URL: postgresql://eventstore@postgres/eventstore
    PGPASSWORD: ${POSTGRES_PASSWORD:-eventstore}
    # For large files and the archive in a bucket. Each is passed on only if it is set where you run Compose.
    EVENTSTORE_FILES_URL:
    EVENTSTORE_BUCKET_ENDPOINT:
    EVENTSTORE_BUCKET_REGION:
    EVENTSTORE_BUCKET_ACCESS_KEY_ID:
    EVENTSTORE_BUCKET_SECRET_ACCESS_KEY:
    AWS_ENDPOINT_URL:
    AWS_DEFAULT_REGION:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:

x-node: &node
  image: citusdata/citus:13.2.0
  profiles: [citus]
  command: [postgres, -c, wal_level=logical, -c, jit=off, -c, max_connections=400]
  environment:
    POSTGRES_USER: eventstore
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-eventstore}
    # With this, the nodes log in to each other.
    PGPASSWORD: ${POSTGRES_PASSWORD:-eventstore}
  healthcheck: &postgres-is-up
    # Over TCP: while it sets itself up, the image runs a server on the socket alone.
    test: [CMD, pg_isready, --host=127.0.0.1, --username=eventstore]
    interval: 2s
    timeout: 3s
    retries: 30

x-store-on-citus: &store-on-citus
  <<: *store
  profiles: [citus]
  environment:
    <<: *environment
    EVENTSTORE_DATABASE_URL: postgresql://eventstore@coordinator/eventstore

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
    healthcheck: *postgres-is-up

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

  # With --profile proxy: the store in front of the A2A agent at UPSTREAM_URL.
  proxy:
    <<: *store
    profiles: [proxy]
    command:
      - proxy
      - --upstream=${UPSTREAM_URL:-http://host.docker.internal:9000}
      - --host=0.0.0.0
      # It answers only to this address. For clients in other containers, make it http://proxy:8080.
      - --url=http://127.0.0.1:${PROXY_PORT:-8080}
      # Only this machine and these containers can reach it. Remove this before you publish the port more widely.
      - --trust-network
    environment:
      <<: *environment
      EVENTSTORE_WEBHOOK_KEY:
      EVENTSTORE_SERVICE_CREDENTIAL:
    extra_hosts:
      - host.docker.internal:host-gateway
    ports:
      - 127.0.0.1:${PROXY_PORT:-8080}:8080
    depends_on:
      migrate:
        condition: service_completed_successfully
    # Longer than --drain.
    stop_grace_period: 40s

  # The profile `citus` is another store, on a coordinator and two workers. `docker compose up citus-api` starts it alone.
  coordinator:
    <<: *node
    ports:
      - 127.0.0.1:${CITUS_PORT:-5433}:5432
    volumes:
      - coordinator:/var/lib/postgresql/data

  worker-1:
    <<: *node
    volumes:
      - worker-1:/var/lib/postgresql/data

  worker-2:
    <<: *node
    volumes:
      - worker-2:/var/lib/postgresql/data

  citus-join:
    <<: *node
    entrypoint: [psql, --host=coordinator, --username=eventstore, --set=ON_ERROR_STOP=1]
    command:
      - --command=SELECT citus_set_coordinator_host('coordinator', 5432)
      - --command=SELECT citus_add_node('worker-1', 5432)
      - --command=SELECT citus_add_node('worker-2', 5432)
    healthcheck:
      disable: true
    depends_on:
      coordinator:
        condition: service_healthy
      worker-1:
        condition: service_healthy
      worker-2:
        condition: service_healthy

  citus-migrate:
    <<: *store-on-citus
    command: [migrate]
    depends_on:
      citus-join:
        condition: service_completed_successfully

  citus-distribute:
    <<: *store-on-citus
    command: [distribute, --yes]
    depends_on:
      citus-migrate:
        condition: service_completed_successfully

  citus-api:
    <<: *store-on-citus
    command: [serve, --host=0.0.0.0]
    ports:
      - 127.0.0.1:${CITUS_API_PORT:-8001}:8000
    depends_on:
      citus-distribute:
        condition: service_completed_successfully

volumes:
  data:
  coordinator:
  worker-1:
  worker-2:
