apiVersion: apps/v1
kind: Deployment
metadata:
  name: fliplog-host
  labels: {app.kubernetes.io/name: fliplog}
spec:
  # Several would share the tournaments. Replacing it costs no one a game.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: fliplog, app.kubernetes.io/component: host}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fliplog, app.kubernetes.io/component: host}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      automountServiceAccountToken: false
      # The links of a Service named fliplog-* would land among the FLIPLOG_* settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
      containers:
        - name: host
          image: fliplog:2.0.0.dev0
          args: [run, host, --host, 0.0.0.0, --port, "8000"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          # It needs only the database: neither Kafka nor the secret.
          env:
            - name: FLIPLOG_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: fliplog, key: FLIPLOG_DATABASE_URL}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
