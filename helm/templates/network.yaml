{{- if .Values.networkPolicy.enabled }}
{{- $release := include "nativelike.selector" (list $ "") | fromYaml }}
# Nothing comes in or goes out, but for what this and the policies below allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "nativelike.metadata" (list $ "") | nindent 2 }}
spec:
  podSelector: {matchLabels: {{ toJson $release }}}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 9464}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
  egress:
    # 5353 is where OpenShift's DNS pods listen.
    - ports: [{port: 53, protocol: UDP}, {port: 53}, {port: 5353, protocol: UDP}, {port: 5353}]
    - ports: [{port: {{ (include "nativelike.redis" . | fromYaml).port }}}]
      {{- if not .Values.redis.url }}
      to: [{podSelector: {matchLabels: {{ include "nativelike.selector" (list $ "redis") | fromYaml | toJson }}}}]
      {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "nativelike.metadata" (list $ "server") | nindent 2 }}
spec:
  podSelector: {matchLabels: {{ include "nativelike.selector" (list $ "server") | fromYaml | toJson }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8000}]
      {{- with .Values.networkPolicy.serverFrom }}
      from: {{ toJson . }}
      {{- end }}
---
# The platforms' addresses change, so the bot and the sources may call any.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "nativelike.metadata" (list $ "platforms") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ toJson $release }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: NotIn, values: [redis, score, server]}
  policyTypes: [Egress]
  egress: [{}]
{{- if not .Values.redis.url }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "nativelike.metadata" (list $ "redis") | nindent 2 }}
spec:
  podSelector: {matchLabels: {{ include "nativelike.selector" (list $ "redis") | fromYaml | toJson }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 6379}]
      from:
        - podSelector: {matchLabels: {{ toJson $release }}}
        {{- if eq .Values.score.autoscaling.kind "keda" }}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ quote .Values.networkPolicy.kedaNamespace }}}}
        {{- end }}
{{- end }}
{{- end }}
