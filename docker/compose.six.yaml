# Six nodes behind a balancer, and a bucket named "coded" with Reed-Solomon 4+2. See README.md.
name: skerry-six

services:
  node1:
    extends: {file: compose.yaml, service: node1}

  node2:
    extends: {file: compose.yaml, service: node2}

  node3:
    extends: {file: compose.yaml, service: node3}

  node4:
    extends: {file: compose.yaml, service: node2}
    hostname: node4
    volumes: [node4:/data]

  node5:
    extends: {file: compose.yaml, service: node2}
    hostname: node5
    volumes: [node5:/data]

  node6:
    extends: {file: compose.yaml, service: node2}
    hostname: node6
    volumes: [node6:/data]

  # Runs once. A bucket that is there already is left as it is.
  create-bucket:
    image: skerry:local
    pull_policy: never
    entrypoint: [bash, -c]
    command:
      - skerry bucket list | grep -q '^coded ' || skerry bucket create coded --protection ec:4+2
    environment:
      SKERRY_ENDPOINT: node1:9002,node2:9002,node3:9002
      SKERRY_ACCESS_KEY: ${SKERRY_ACCESS_KEY:-trial-only-key}
      SKERRY_SECRET_KEY: ${SKERRY_SECRET_KEY:-trial-only-secret}
    healthcheck: {disable: true}
    restart: on-failure:5
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}
      node3: {condition: service_healthy}
      node4: {condition: service_healthy}
      node5: {condition: service_healthy}
      node6: {condition: service_healthy}

  # It waits for the bucket, so that no client creates one of that name first.
  balancer:
    extends: {file: compose.yaml, service: balancer}
    depends_on:
      create-bucket: {condition: service_completed_successfully}

volumes:
  node1:
  node2:
  node3:
  node4:
  node5:
  node6:
