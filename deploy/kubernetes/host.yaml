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
      # Bubblewrap makes namespaces and mounts /proc, which the default profiles forbid.
      hostUsers: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: Unconfined}
        appArmorProfile: {type: Unconfined}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 2Gi}
      containers:
        - name: host
          image: fliplog-host:2.0.0
          args: [run, host, --host, 0.0.0.0, --port, "8000"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            procMount: Unmasked
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 4Gi}
          # It needs only the database, as fliplog_host: neither Kafka nor the secret.
          env:
            - name: FLIPLOG_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: fliplog-host, key: FLIPLOG_DATABASE_URL}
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
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fliplog-host
  labels: {app.kubernetes.io/name: fliplog}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: fliplog, app.kubernetes.io/component: host}
  policyTypes: [Egress]
  egress:
    # Name your Postgres here: by its pods' labels, or by an ipBlock.
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: postgresql}
      ports: [{port: 5432}]
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
          podSelector:
            matchLabels: {k8s-app: kube-dns}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
