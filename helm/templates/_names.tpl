{{/* Short enough that a suffix, and the hash that a StatefulSet adds to a label, fit in 63 characters. */}}
{{- define "nativelike.name" -}}
{{- $name := ternary .Release.Name (printf "%s-nativelike" .Release.Name) (contains "nativelike" .Release.Name) -}}
{{- if gt (len $name) 44 -}}
{{- $name = printf "%s-%s" (trunc 37 $name) (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- $name -}}
{{- end -}}

{{/* Takes (list $ COMPONENT). With an empty component it matches the whole release. */}}
{{- define "nativelike.selector" -}}
app.kubernetes.io/name: nativelike
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{/* An object's name, namespace and labels. Takes (list $ SUFFIX), and the suffix may be empty. */}}
{{- define "nativelike.metadata" -}}
{{- $ := first . -}}
name: {{ list (include "nativelike.name" $) (last .) | compact | join "-" }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "nativelike.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
  helm.sh/chart: {{ printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* Prometheus's job label, which keeps one install's alerts apart from another's. */}}
{{- define "nativelike.job" -}}
{{ .Release.Namespace }}/{{ include "nativelike.name" . }}
{{- end -}}

{{- define "nativelike.redisUrl" -}}
{{- /* Not in the schema, whose error would print the URL with any password in it. */ -}}
{{- if not (regexMatch "^(rediss?://([^:@/]+@)?[^@/]+(/[0-9]*)?([?].*)?)?$" .Values.redis.url) -}}
{{- fail "redis.url: write it as redis://[USER@]HOST:PORT/DB or rediss://, and put a password in redis.password" -}}
{{- end -}}
{{ .Values.redis.url | default (printf "redis://%s-redis:6379/0" (include "nativelike.name" .)) }}
{{- end -}}

{{/* The URL's parts, as YAML. */}}
{{- define "nativelike.redis" -}}
{{- $url := include "nativelike.redisUrl" . | urlParse -}}
host: {{ regexReplaceAll ":[0-9]+$" $url.host "" | quote }}
port: {{ regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default "6379" | quote }}
database: {{ trimPrefix "/" $url.path | default "0" | quote }}
user: {{ $url.userinfo | quote }}
tls: {{ eq $url.scheme "rediss" | quote }}
{{- end -}}

{{/* The sources that get a Deployment, as a YAML list. */}}
{{- define "nativelike.sources" -}}
{{- $switches := dict "reddit" "reddit_subreddits" "kafka" "kafka_topics" "discord" "discord_channels" "slack" "slack_channels" "matrix" "matrix_rooms" -}}
{{- range $source, $switch := $switches }}
{{- if or (get $.Values.settings $switch) (has $source $.Values.ingest.always) (and (eq $source "slack") $.Values.secrets.slack_app_token) }}
- {{ $source }}
{{- end }}
{{- end }}
{{- end -}}
