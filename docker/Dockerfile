# One image for Flink's daemons, the job, the API and the worker. Build it from the project's root:
#   docker build -f docker/Dockerfile -t groundswell .

FROM python:3.14-slim-trixie AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl openjdk-25-jre-headless \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/groundswell/bin:/opt/flink/bin:$PATH \
    GROUNDSWELL_CACHE=/var/cache/groundswell

FROM base AS build
# PyFlink's packages are compiled.
RUN apt-get update \
    && apt-get install -y --no-install-recommends g++ maven openjdk-25-jdk-headless redis-server
COPY . /src
WORKDIR /src
RUN python -m venv /opt/groundswell \
    && pip install --no-cache-dir --constraint constraints.txt uv \
    && JAVA_HOME="$(dirname "$(dirname "$(readlink -f /usr/bin/javac)")")" \
       uv pip install --no-cache --compile-bytecode --python /opt/groundswell --constraint constraints.txt .
RUN groundswell setup

FROM base
RUN useradd --uid 1000 --create-home groundswell \
    && install -d -o groundswell /var/lib/groundswell/state /var/lib/groundswell/decisions \
    && ln -s /opt/groundswell/lib/python3.14/site-packages/pyflink /opt/flink
COPY --from=build /opt/groundswell /opt/groundswell
COPY --from=build --chown=groundswell /var/cache/groundswell /var/cache/groundswell
ENV FLINK_CONF_DIR=/opt/groundswell/lib/python3.14/site-packages/flink-conf \
    FLINK_LOG_DIR=/tmp \
    MALLOC_ARENA_MAX=1 \
    GROUNDSWELL_FLINK__STATE=/var/lib/groundswell/state \
    GROUNDSWELL_MODERATION__LOG=/var/lib/groundswell/decisions/decisions.jsonl
USER groundswell
WORKDIR /home/groundswell
CMD ["groundswell", "--help"]
