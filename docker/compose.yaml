# Three nodes behind a balancer. See README.md.
name: skerry

x-environment: &environment
  SKERRY_CLUSTER_SECRET: ${SKERRY_CLUSTER_SECRET:-trial-only-cluster-secret}
  SKERRY_ACCESS_KEY: ${SKERRY_ACCESS_KEY:-trial-only-key}
  SKERRY_SECRET_KEY: ${SKERRY_SECRET_KEY:-trial-only-secret}
  SKERRY_JOIN: node1:9002

# No node depends on another's health: after a restart of all, none is ready until most are running.
x-node: &node
  image: skerry:local
  pull_policy: never
  environment: *environment
  networks:
    default:
      aliases: [skerry-nodes]
  restart: unless-stopped
  stop_grace_period: 1m

services:
  node1:
    <<: *node
    hostname: node1
    volumes: [node1:/data]
    environment:
      <<: *environment
      SKERRY_JOIN: ${NODE1_JOIN:-}
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        BASE: ${BASE_IMAGE:-eclipse-temurin:25-jre}

  node2:
    <<: *node
    hostname: node2
    volumes: [node2:/data]

  node3:
    <<: *node
    hostname: node3
    volumes: [node3:/data]

  balancer:
    image: ${BALANCER_IMAGE:-haproxy:3.2}
    command: [haproxy, -f, /etc/skerry/haproxy.cfg]
    user: haproxy
    init: true
    ports: ["127.0.0.1:${S3_PORT:-9000}:9000"]
    volumes:
      - ./haproxy.cfg:/etc/skerry/haproxy.cfg:ro
      - ./is-ready:/etc/skerry/is-ready:ro
    healthcheck:
      test: [CMD, /etc/skerry/is-ready]
      interval: 3s
      timeout: 3s
      start_period: 2m
    restart: unless-stopped
    stop_signal: SIGTERM

volumes:
  node1:
  node2:
  node3:
