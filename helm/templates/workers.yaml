{{- $score := dict "root" $ "component" "score" "args" (list "score") "role" .Values.score }}
{{- if eq .Values.score.autoscaling.kind "none" }}
  {{- $_ := set $score "replicas" .Values.score.replicas }}
{{- end }}
{{- with .Values.score.gpu }}
{{- if .enabled }}
  {{- $role := omit $.Values.score "gpu" }}
  {{- $_ := set $role "resources" .resources }}
  {{- $_ := set $role "runtimeClassName" .runtimeClassName }}
  {{- $_ := set $role "tolerations" (concat $role.tolerations .tolerations) }}
  {{- $_ := set $score "role" $role }}
  {{- $_ := set $score "tag" (.tag | default (printf "%s-gpu" ($.Values.image.tag | default $.Chart.AppVersion))) }}
  {{- /* Fail, rather than score on the CPU while holding a GPU. */}}
  {{- $_ := set $score "args" (list "score" "--device" "cuda") }}
  {{- /* There may be no spare GPU for a new pod to start on. */}}
  {{- $_ := set $score "strategy" (dict "type" "RollingUpdate" "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1)) }}
{{- end }}
{{- end }}
{{- include "nativelike.deployment" $score }}

{{- include "nativelike.deployment" (dict "root" $ "component" "bot" "args" (list "bot") "role" .Values.bot "replicas" .Values.bot.replicas "credentials" true) }}

{{- include "nativelike.deployment" (dict "root" $ "component" "server" "args" (list "serve") "role" .Values.server "replicas" .Values.server.replicas) }}

{{- range include "nativelike.sources" . | fromYamlArray }}
  {{- $ingest := dict "root" $ "component" (print "ingest-" .) "args" (list "ingest" .) "role" $.Values.ingest "credentials" true }}
  {{- if eq . "kafka" }}
    {{- $_ := set $ingest "replicas" $.Values.ingest.kafkaReplicas }}
  {{- else }}
    {{- /* Two at once would share one rate limit, and one place in the source. */}}
    {{- $_ := merge $ingest (dict "replicas" 1 "strategy" (dict "type" "Recreate")) }}
  {{- end }}
  {{- include "nativelike.deployment" $ingest }}
{{- end }}
