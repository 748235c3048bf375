# `docker compose up` needs no settings. To change one, copy .env.example to .env.
name: statewright

x-service: &service
  restart: unless-stopped
  init: true
  security_opt: ['no-new-privileges:true']
  logging:
    # Named, because other drivers, such as journald, refuse these options.
    driver: json-file
    options: { max-size: 10m, max-file: '3' }

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 60s

services:
  pocketbase:
    <<: *service
    build: pocketbase
    environment:
      POCKETBASE_PASSWORD_FILE: /secrets/pocketbase-password
    volumes:
      - data:/data
      - secrets:/secrets
    networks: [store]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8090/api/health']

  gateway:
    <<: *service
    build: { context: ., target: gateway }
    environment:
      POCKETBASE_URL: http://pocketbase:8090
      POCKETBASE_PASSWORD_FILE: /secrets/pocketbase-password
      STATEWRIGHT_HOST: 0.0.0.0
      STATEWRIGHT_PORT: 3001
      STATEWRIGHT_PUBLIC_URL: ${STATEWRIGHT_PUBLIC_URL:-http://localhost:${STATEWRIGHT_EDITOR_PORT:-8080}}
      STATEWRIGHT_ALLOWED_HOSTS: gateway,${STATEWRIGHT_ALLOWED_HOSTS:-}
      STATEWRIGHT_TRUST_PROXY: editor,${STATEWRIGHT_TRUST_PROXY:-}
      STATEWRIGHT_ADMIN_TOKEN: ${STATEWRIGHT_ADMIN_TOKEN:-}
      STATEWRIGHT_RETENTION_DAYS: ${STATEWRIGHT_RETENTION_DAYS:-}
      STATEWRIGHT_LOG_LEVEL: ${STATEWRIGHT_LOG_LEVEL:-}
      STATEWRIGHT_RUNNER_KEY_FILE: /runner/key
    ports:
      - ${STATEWRIGHT_HOST:-127.0.0.1}:${STATEWRIGHT_PORT:-3001}:3001
    volumes:
      - secrets:/secrets:ro
      - runner-key:/runner
    networks: [default, store]
    extra_hosts: ['host.docker.internal:host-gateway']
    depends_on:
      pocketbase: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3001/health').then((r) => process.exit(r.ok ? 0 : 1))"]

  editor:
    <<: *service
    build: { context: ., target: editor }
    environment:
      GATEWAY_ADDRESS: gateway:3001
    ports:
      - ${STATEWRIGHT_HOST:-127.0.0.1}:${STATEWRIGHT_EDITOR_PORT:-8080}:8080
    depends_on:
      gateway: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8080/health']

  # Runs a model's commands, so it has its own key, none of the gateway's secrets and no route to the store.
  runner:
    <<: *service
    build: { context: ., target: runner }
    environment:
      STATEWRIGHT_GATEWAY_URL: http://gateway:3001
      STATEWRIGHT_SANDBOX: ${STATEWRIGHT_SANDBOX:-}
      STATEWRIGHT_SANDBOX_NETWORK: ${STATEWRIGHT_SANDBOX_NETWORK:-}
      STATEWRIGHT_SANDBOX_READ: ${STATEWRIGHT_SANDBOX_READ:-}
      STATEWRIGHT_SANDBOX_ENV: ${STATEWRIGHT_SANDBOX_ENV:-}
      OLLAMA_URL: ${OLLAMA_URL:-http://host.docker.internal:11434}
      OLLAMA_API_KEY: ${OLLAMA_API_KEY:-}
      OPENAI_URL: ${OPENAI_URL:-}
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    volumes:
      - runner-key:/runner:ro
      - workspace:/workspace
    extra_hosts: ['host.docker.internal:host-gateway']
    cap_drop: [ALL]
    depends_on:
      gateway: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://gateway:3001/health').then((r) => process.exit(r.ok ? 0 : 1))"]

networks:
  store: { internal: true }

volumes:
  data:
  secrets:
  runner-key:
  workspace:
