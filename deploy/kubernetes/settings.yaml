# Postgres and Kafka are yours to provide, and so is the Secret `fliplog`: see docs/operators/operations.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: fliplog
  labels: {app.kubernetes.io/name: fliplog}
data:
  FLIPLOG_KAFKA: kafka:9092
  # Where a command in any pod finds a gateway. Your ingress's URL makes its links work outside too.
  FLIPLOG_URL: http://fliplog-gateway
  # The usual pod networks; narrow them to your ingress's. Keep the gateway's Service a ClusterIP.
  FLIPLOG_TRUSTED_PROXIES: 10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7
  # Only the address that the ingress adds to X-Forwarded-For counts, and none that a visitor sends.
  FLIPLOG_PROXY_HOPS: "1"
  # A container sees all of its node's cores, so this must follow the bot worker's CPU limit.
  FLIPLOG_BOT_THINKERS: "2"
