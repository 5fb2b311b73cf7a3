{{- if not .Values.redis.url }}
{{- $id := list $ "redis" }}
{{- $name := printf "%s-redis" (include "nativelike.name" .) }}
{{- $password := include "nativelike.key" (list $ "redis-password") | fromYaml }}
{{- $script := .Files.Get "files/redis.sh" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
data:
  redis.sh: |
    {{- $script | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  selector:
    {{- include "nativelike.selector" $id | nindent 4 }}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  selector:
    matchLabels:
      {{- include "nativelike.selector" $id | nindent 6 }}
  template:
    metadata:
      # No version here, so that a new release does not restart Redis.
      labels:
        {{- include "nativelike.selector" $id | nindent 8 }}
      annotations:
        checksum/settings: {{ print $password.checksum $script | sha256sum | quote }}
    spec:
      {{- include "nativelike.pod" (list $ .Values.redis) | nindent 6 }}
      terminationGracePeriodSeconds: 60
      containers:
        - name: redis
          image: {{ .Values.redis.image | quote }}
          command: [sh, /etc/nativelike/redis.sh, serve]
          workingDir: /data
          env:
            - {name: PORT, value: "6379"}
            - {name: MAXMEMORY, value: {{ .Values.redis.maxmemory | quote }}}
            - {name: REDISCLI_AUTH, valueFrom: {secretKeyRef: {{ omit $password "checksum" | toJson }}}}
          ports:
            - {name: redis, containerPort: 6379}
          # The port is open while the data loads, so a long load is not taken for death.
          livenessProbe: {tcpSocket: {port: redis}, periodSeconds: 20, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {exec: {command: [sh, /etc/nativelike/redis.sh, ready]}, periodSeconds: 5, timeoutSeconds: 4}
          resources: {{ toJson .Values.redis.resources }}
          {{- include "nativelike.confined" $ | nindent 10 }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: script, mountPath: /etc/nativelike, readOnly: true}
      volumes:
        - {name: script, configMap: {name: {{ $name }}}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: {{ .Values.redis.storage | quote }}}}
        {{- with .Values.redis.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
{{- end }}
