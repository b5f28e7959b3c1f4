# Makes or upgrades the schema, and makes the topics. Safe to run again.
apiVersion: batch/v1
kind: Job
metadata:
  name: fliplog-migration
  labels: {app.kubernetes.io/name: fliplog}
spec:
  backoffLimit: 10
  # A Job cannot be changed, so this one makes way for the next release's.
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: {app.kubernetes.io/name: fliplog, app.kubernetes.io/component: migration}
    spec:
      automountServiceAccountToken: false
      # The links of a Service named fliplog-* would land among the FLIPLOG_* settings.
      enableServiceLinks: false
      restartPolicy: OnFailure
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
        - name: migration
          image: fliplog:2.0.0
          args: [db, upgrade]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: kafka-tls, mountPath: /etc/fliplog/kafka, readOnly: true}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "1", memory: 512Mi}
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
