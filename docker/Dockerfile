# Tasklight with a JDK, Open MPI and OpenBLAS. Build it from the root of the checkout:
#   docker build -f docker/Dockerfile -t tasklight .
FROM debian:12-slim AS jdk
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jdk-headless \
    && rm -rf /var/lib/apt/lists/*

FROM jdk AS build
RUN apt-get update && apt-get install -y --no-install-recommends maven
COPY . /opt/tasklight
RUN /opt/tasklight/tasklight --version

FROM jdk
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        openmpi-bin libopenblas0-pthread openssh-client openssh-server \
    && rm -rf /var/lib/apt/lists/* /etc/ssh/ssh_host_*
COPY --from=build /opt/tasklight/cli/src/main/sh /opt/tasklight/bin
COPY --from=build /opt/tasklight/cli/target/lib /opt/tasklight/lib
COPY docker/cluster /opt/tasklight/docker/
RUN ln -s bin/tasklight /opt/tasklight/tasklight
ENV PATH=/opt/tasklight:/opt/tasklight/docker:$PATH
WORKDIR /out
CMD ["tasklight", "demo"]
