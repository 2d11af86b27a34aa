# Flink's settings, for the cluster's daemons and for `flink run`. Point FLINK_CONF_DIR here.
# Everything listens on loopback until a deployment says otherwise: see docs/operations.md.

# What Flink needs of the JDK's closed modules.
env.java.opts.all: >-
  --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED
  --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED
  --add-opens=java.base/java.io=ALL-UNNAMED
  --add-opens=java.base/java.lang=ALL-UNNAMED
  --add-opens=java.base/java.lang.reflect=ALL-UNNAMED
  --add-opens=java.base/java.net=ALL-UNNAMED
  --add-opens=java.base/java.nio=ALL-UNNAMED
  --add-opens=java.base/java.text=ALL-UNNAMED
  --add-opens=java.base/java.time=ALL-UNNAMED
  --add-opens=java.base/java.util=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED
  --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
  --enable-native-access=ALL-UNNAMED
  --sun-misc-unsafe-memory-access=allow
  -Dio.netty.tryReflectionSetAccessible=true
  -XX:+UseParallelGC

jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
jobmanager.memory.process.size: 1600m
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1

taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
taskmanager.numberOfTaskSlots: 2
taskmanager.memory.process.size: 4g
# Each restart loads the connector's classes again.
taskmanager.memory.jvm-metaspace.size: 512m
# Each slot has a Python process, outside this budget. It makes no use of its share of it.
taskmanager.memory.managed.consumer-weights: OPERATOR:20,STATE_BACKEND:79,PYTHON:1

state.backend.type: rocksdb
# The job compresses its own state.
state.backend.rocksdb.compression.per.level: NO_COMPRESSION
execution.checkpointing.incremental: true
execution.checkpointing.interval: 30s
execution.checkpointing.min-pause: 5s
execution.checkpointing.timeout: 30min
# While the job catches up, a barrier would queue behind a tick of work at every step.
execution.checkpointing.unaligned.enabled: true
execution.checkpointing.aligned-checkpoint-timeout: 2s
execution.checkpointing.tolerable-failed-checkpoints: 3
execution.checkpointing.num-retained: 2
execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION

restart-strategy.type: exponential-delay
restart-strategy.exponential-delay.initial-backoff: 1s
restart-strategy.exponential-delay.max-backoff: 30s

# The reporter has no bind address: it listens on every interface.
metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
metrics.reporter.prometheus.port: 9249-9259
# What the REST API shows, a backfill's progress among it, is at most this old.
metrics.fetcher.update-interval: 1s
