{{- $name := include "nativelike.name" . }}
{{- $id := list $ "score" }}
{{- with .Values.score.autoscaling }}
{{- if gt (int .minReplicas) (int .maxReplicas) }}
{{- fail "score.autoscaling: minReplicas is above maxReplicas" }}
{{- end }}
{{- if eq .kind "hpa" }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}-score}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: {{ .cpuPercent }}}}
{{- else if eq .kind "keda" }}
{{- $redis := include "nativelike.redis" $ | fromYaml }}
{{- $password := include "nativelike.key" (list $ "redis-password") | fromYaml }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ $name }}-score}
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  triggers:
    - type: redis-streams
      metadata:
        # KEDA calls from its own namespace.
        address: "{{ $redis.host }}{{ if not (regexMatch "[.:]" $redis.host) }}.{{ $.Release.Namespace }}.svc{{ end }}:{{ $redis.port }}"
        databaseIndex: {{ quote $redis.database }}
        enableTLS: {{ quote $redis.tls }}
        {{- with $redis.user }}
        username: {{ quote . }}
        {{- end }}
        # A scored comment leaves the stream, so its length is the backlog. With a consumerGroup, KEDA ignores it.
        stream: {{ printf "%s:jobs" ($.Values.settings.redis_prefix | default "nativelike") | quote }}
        streamLength: {{ int .backlog | quote }}
      {{- with $password }}
      authenticationRef: {name: {{ $name }}-score}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  secretTargetRef:
    - {parameter: password, name: {{ quote .name }}, key: {{ quote .key }}}
      {{- end }}
{{- end }}
{{- end }}
