# Gives the bundled Ollama the host's NVIDIA cards. It needs the NVIDIA Container Toolkit, and goes on top of cpu.yml:
#   docker compose -f docker-compose.yml -f ollama/cpu.yml -f ollama/gpu.yml up -d
services:
  ollama:
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }
