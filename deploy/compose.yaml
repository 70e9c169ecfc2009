name: inkledger

services:
  inkledger:
    image: inkledger
    build: ..
    ports:
      - 127.0.0.1:8000:8000
    environment:
      INKLEDGER_WORKERS: "2"
      # With no value here, this is passed on only where the shell sets it.
      INKLEDGER_API_KEY:
    volumes:
      - ../models:/models:ro
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    init: true
    restart: unless-stopped
    stop_grace_period: 10s
    deploy:
      resources:
        limits:
          cpus: "2"
          # INKLEDGER_MAX_MEMORY_BYTES, 4 GB unless it is set, for each worker.
          memory: 8G
