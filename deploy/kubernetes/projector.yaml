apiVersion: apps/v1
kind: Deployment
metadata:
  name: fliplog-projector
  labels: {app.kubernetes.io/name: fliplog}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: fliplog, app.kubernetes.io/component: projector}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fliplog, app.kubernetes.io/component: projector}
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
        - name: kafka-tls
          secret: {secretName: fliplog-kafka-tls, optional: true}
      containers:
        - name: projector
          image: fliplog:2.0.0
          args: [run, projector, --host, 0.0.0.0, --port, "8000"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: kafka-tls, mountPath: /etc/fliplog/kafka, readOnly: true}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 512Mi}
          envFrom:
            - configMapRef: {name: fliplog}
            - secretRef: {name: fliplog-kafka, optional: true}
          env:
            - name: FLIPLOG_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: fliplog, key: FLIPLOG_DATABASE_URL}
            - name: FLIPLOG_SECRET
              valueFrom:
                secretKeyRef: {name: fliplog, key: FLIPLOG_SECRET}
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
