# Postgres and Kafka are yours to provide, and so is the Secret `fliplog`: see docs/operators/operations.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: fliplog
  labels: {app.kubernetes.io/name: fliplog}
data:
  FLIPLOG_KAFKA: kafka:9092
  # A container sees all of its node's cores, so this must follow the bot worker's CPU limit.
  FLIPLOG_BOT_THINKERS: "2"
