# Comments from Kafka and flags back to it, with an Ingress and monitoring. Needs the Prometheus Operator, and:
#   kubectl create secret generic kafka-login --from-file=NATIVELIKE_KAFKA_PASSWORD=password.txt
settings:
  kafka_brokers: ["kafka.example.org:9093"]
  kafka_topics: [comments]
  kafka_flags_topic: flags
  kafka_security: SASL_SSL
  kafka_sasl_mechanism: SCRAM-SHA-512
  kafka_username: nativelike
existingSecrets: [kafka-login]
ingest: {kafkaReplicas: 2}
server: {replicas: 2}
score:
  autoscaling: {kind: hpa, minReplicas: 2}
ingress: {enabled: true, host: nativelike.example.org, tlsSecret: nativelike-tls}
monitoring: {serviceMonitor: true, prometheusRule: true, dashboard: true}
