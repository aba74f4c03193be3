# Three containers run a traced Cholesky, and leave the trace in out/cluster of the checkout:
#   docker compose -f docker/compose.yaml up --build --exit-code-from head
# Only the head mounts that directory, so the other ranks send it their files.
name: tasklight

x-host: &host
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  command: [cluster, node, /keys]
  volumes: ["keys:/keys"]

services:
  head:
    <<: *host
    hostname: head
    # mpirun waits for a node that is cut off for as long as the kernel retransmits to it.
    sysctls: {net.ipv4.tcp_retries2: 5}
    depends_on: [node1, node2]
    command: [cluster, demo, /keys, "head,node1,node2", /out/cluster]
    volumes: ["keys:/keys", "../out:/out"]
  node1:
    <<: *host
    hostname: node1
  node2:
    <<: *host
    hostname: node2

networks:
  default:
    internal: true

volumes:
  keys:
