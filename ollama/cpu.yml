# An Ollama of the stack's own, for the runner alone:
#   docker compose -f docker-compose.yml -f ollama/cpu.yml up -d
#   docker compose -f docker-compose.yml -f ollama/cpu.yml exec ollama ollama pull MODEL
services:
  ollama:
    image: ollama/ollama:0.32.15
    restart: unless-stopped
    environment:
      OLLAMA_NO_CLOUD: '1'
    volumes:
      - models:/root/.ollama
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
      start_period: 30s

  runner:
    environment:
      OLLAMA_URL: http://ollama:11434
    depends_on:
      ollama: { condition: service_healthy }

volumes:
  models:
