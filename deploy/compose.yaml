# Chronicle on one host. Put a proxy that terminates TLS in front of port 7420.
#
#   make image
#   echo "CHRONICLE_AUTH_SECRET=$(openssl rand -hex 32)" > deploy/.env
#   docker compose --file deploy/compose.yaml up --detach --wait
#   docker compose --file deploy/compose.yaml exec chronicle /chronicle token create --user NAME
name: chronicle

services:
  chronicle:
    image: ${CHRONICLE_IMAGE:-chronicle:latest}
    environment:
      CHRONICLE_AUTH_SECRET: ${CHRONICLE_AUTH_SECRET:?put a secret of 32 characters or more in deploy/.env}
      CHRONICLE_ELASTICSEARCH_URL: http://elasticsearch:9200
      CHRONICLE_REDIS_URL: redis://redis:6379
    ports: ["127.0.0.1:7420:7420"]
    networks: [default, engines]
    volumes: ["chronicle:/var/lib/chronicle"]
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 30s
    restart: unless-stopped
    healthcheck:
      test: [CMD, /chronicle, serve, check, "http://127.0.0.1:7420"]
      interval: 10s
    depends_on:
      elasticsearch: {condition: service_healthy}

  elasticsearch:
    image: elasticsearch:8.19.7
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
    mem_limit: 2g
    networks: [engines]
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"]
      interval: 10s
      start_period: 2m

  redis:
    image: redis:8
    command: [redis-server, --save, "", --maxmemory, 96mb, --maxmemory-policy, allkeys-lru]
    networks: [engines]
    restart: unless-stopped

networks:
  # The engines have no passwords, so nothing but Chronicle can reach them.
  engines: {internal: true}

volumes:
  chronicle:
  elasticsearch:
