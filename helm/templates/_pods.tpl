{{/* What every pod's spec has. Takes (list $ ROLE), where ROLE is the role's values. */}}
{{- define "nativelike.pod" -}}
{{- $ := first . -}}
automountServiceAccountToken: false
# Links would arrive as variables such as NATIVELIKE_SERVER_PORT, which are settings.
enableServiceLinks: false
securityContext: {{ toJson $.Values.podSecurityContext }}
{{- with $.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "runtimeClassName" }}
{{- with $value }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "nativelike.confined" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{/*
A Deployment of one command, and its disruption budget. Takes a dict:
  root, component, args, role (the role's values), strategy
  replicas     absent if an autoscaler decides
  credentials  whether it gets the platforms' secrets
  tag          the image's, if not the usual one
*/}}
{{- define "nativelike.deployment" -}}
{{- $ := .root -}}
{{- $name := include "nativelike.name" $ -}}
{{- $id := list $ .component -}}
{{- $serves := eq .component "server" -}}
{{- $keys := dict "NATIVELIKE_REDIS_PASSWORD" (include "nativelike.key" (list $ "redis-password") | fromYaml) -}}
{{- if $serves -}}
{{- $_ := set $keys "NATIVELIKE_TOKEN" (include "nativelike.key" (list $ "token") | fromYaml) -}}
{{- end -}}
{{- $inputs := list $keys (include "nativelike.redisUrl" $) $.Values.settings -}}
{{- if .credentials -}}
{{- $inputs = append $inputs (include "nativelike.credentialsChecksum" $) -}}
{{- end -}}
{{- $port := ternary "http" "metrics" $serves }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  {{- if hasKey . "replicas" }}
  replicas: {{ .replicas }}
  {{- end }}
  strategy: {{ .strategy | default (dict "type" "RollingUpdate") | toJson }}
  selector:
    matchLabels:
      {{- include "nativelike.selector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "nativelike.selector" $id | fromYaml) $.Values.podLabels | toJson }}
      annotations: {{ merge (dict "checksum/settings" (toJson $inputs | sha256sum)) $.Values.podAnnotations | toJson }}
    spec:
      {{- include "nativelike.pod" (list $ .role) | nindent 6 }}
      terminationGracePeriodSeconds: {{ .role.terminationGracePeriodSeconds | default 60 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "nativelike.selector" $id | nindent 14 }}
      containers:
        - name: {{ .component }}
          image: {{ printf "%s:%s" $.Values.image.repository (.tag | default $.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [nativelike]
          args: {{ toJson .args }}
          envFrom:
            - configMapRef: {name: {{ $name }}}
            {{- if .credentials }}
            {{- range $.Values.existingSecrets }}
            - secretRef: {name: {{ quote . }}}
            {{- end }}
            {{- if $.Values.secrets }}
            - secretRef: {name: {{ $name }}-credentials}
            {{- end }}
            {{- end }}
          env:
            {{- if and $.Values.settings.explainer_url (not .credentials) }}
            # It has no key and may not call out, so its readers would only wait.
            - {name: NATIVELIKE_EXPLAINER_URL, value: ""}
            {{- end }}
            - {name: NATIVELIKE_METRICS_HOST, value: 0.0.0.0}
            - {name: NATIVELIKE_METRICS_PORT, value: "9464"}
            {{- if $serves }}
            - {name: NATIVELIKE_SERVER_HOST, value: 0.0.0.0}
            - {name: NATIVELIKE_SERVER_PORT, value: "8000"}
            {{- end }}
            {{- range $variable, $key := $keys }}
            {{- with $key }}
            - {name: {{ $variable }}, valueFrom: {secretKeyRef: {{ omit . "checksum" | toJson }}}}
            {{- end }}
            {{- end }}
            {{- range $.Values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 9464}
            {{- if $serves }}
            - {name: http, containerPort: 8000}
          # Requests still arrive for a moment after the pod leaves its Service.
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
            {{- end }}
          startupProbe: {httpGet: {path: /healthz, port: {{ $port }}}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 90}
          livenessProbe: {httpGet: {path: /healthz, port: {{ $port }}}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: {{ $port }}}, periodSeconds: 10, timeoutSeconds: 8}
          resources: {{ toJson .role.resources }}
          {{- include "nativelike.confined" $ | nindent 10 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- range $.Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
        {{- range $.Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  # Not minAvailable, with which a single pod would block a node's drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "nativelike.selector" $id | nindent 6 }}
{{- end -}}
