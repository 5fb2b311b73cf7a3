image:
  # Build deploy/Dockerfile, and push it to where your cluster can pull it.
  repository: nativelike
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Any setting of docs/settings.md that is not a secret. A source gets a Deployment once it has something to read:
# reddit_subreddits, kafka_topics, discord_channels, slack_channels or matrix_rooms.
settings:
  threads: 1

# Secret settings, such as discord_token. Only the bot and the sources get them.
secrets: {}
# The same, from Secrets of your own, whose keys are variables such as NATIVELIKE_DISCORD_TOKEN.
existingSecrets: []

# The moderator's token. With neither a value nor a Secret, one is made at install and kept.
token:
  value: ""
  existingSecret: ""
  key: token

redis:
  # A Redis of your own, as redis://[USER@]HOST:PORT/DB or rediss://. Empty for the bundled one.
  url: ""
  # As for the token, but none is made for a Redis of your own.
  password:
    value: ""
    existingSecret: ""
    key: redis-password
  # The rest is for the bundled one.
  image: docker.io/library/redis:7.2-alpine
  # Past this, writes wait and nothing is evicted. Keep it at half the memory limit, as a rewrite copies pages.
  maxmemory: 512mb
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}
  # Kubernetes does not let these two change after the install.
  storage: 4Gi
  storageClass: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}

score:
  replicas: 1
  # SIGTERM lets the batch in hand finish: on a CPU, up to 100,000 characters of it.
  terminationGracePeriodSeconds: 300
  resources:
    requests: {cpu: 1, memory: 1Gi}
    limits: {memory: 2Gi}
  gpu:
    enabled: false
    # The image built with VARIANT=gpu. Default: the other pods' tag, and "-gpu".
    tag: ""
    runtimeClassName: ""
    # In place of score.resources.
    resources:
      requests: {cpu: 2, memory: 4Gi}
      limits: {memory: 8Gi, nvidia.com/gpu: 1}
    # Besides score.tolerations.
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  autoscaling:
    # none; keda, on the backlog; or hpa, on CPU use.
    kind: none
    # At least 1: scans on request need a worker, and are no part of the backlog.
    minReplicas: 1
    maxReplicas: 8
    # For keda: the queued comments that call for one worker.
    backlog: 500
    # For hpa.
    cpuPercent: 60
  nodeSelector: {}
  tolerations: []
  affinity: {}

bot:
  # One posts, and any other stands by.
  replicas: 1
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

server:
  replicas: 1
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

ingest:
  # Sources to start even if `settings` gives them nothing to read: Slack for its commands alone, for example.
  always: []
  # These share the partitions. Each other source has one pod.
  kafkaReplicas: 1
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# For every pod but Redis. Volumes can hold Kafka's certificates, or a model of your own.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}

# For every pod. On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  # The Secret with the host's certificate. Without TLS, tokens cross the network in the clear.
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # Peers that may reach the server, and the metrics ports. Empty allows any.
  serverFrom: []
  metricsFrom: []
  # With KEDA, its pods may reach the bundled Redis.
  kedaNamespace: keda

monitoring:
  # These two need the Prometheus Operator, and the rules need the ServiceMonitor's job label.
  serviceMonitor: false
  prometheusRule: false
  # For both, if your Prometheus selects by label.
  labels: {}
  # A ConfigMap for Grafana's sidecar to find.
  dashboard: false
  dashboardLabels: {grafana_dashboard: "1"}
