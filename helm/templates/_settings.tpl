{{/* Variables, as YAML, for the map of values named "settings" or "secrets". Takes (list $ NAME). */}}
{{- define "nativelike.variables" -}}
{{- $ := first . -}}
{{- $map := last . -}}
{{- $homes := $.Files.Get "files/settings.yaml" | fromYaml -}}
{{- $elsewhere := dict "token" "token.value" "redis_password" "redis.password.value" "redis_url" "redis.url" "server_port" "service.port" -}}
{{- range $name, $value := get $.Values $map }}
{{- if not (hasKey $homes $name) }}
  {{- fail (printf "%s.%s: there is no such setting; see docs/settings.md" $map $name) }}
{{- else if hasKey $elsewhere $name }}
  {{- fail (printf "%s.%s: set %s instead" $map $name (get $elsewhere $name)) }}
{{- else if has $name (list "data_dir" "server_host" "metrics_host" "metrics_port") }}
  {{- fail (printf "%s.%s: the chart decides this" $map $name) }}
{{- else if ne (get $homes $name) $map }}
  {{- fail (printf "%s.%s: put it under %s" $map $name (get $homes $name)) }}
{{- end }}
{{- range kindIs "slice" $value | ternary $value (list $value) }}
  {{- if and (kindIs "float64" .) (gt . 9e15) }}
    {{- fail (printf "%s.%s: put ids in quotes, or their last digits are lost" $map $name) }}
  {{- end }}
{{- end }}
{{- if not (kindIs "invalid" $value) }}
NATIVELIKE_{{ upper $name }}: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- end }}
{{- end -}}

{{/*
The chart's own Secret, as YAML: for each key the value given, or else the one in the cluster, or else a new one.
It is remembered for the render, so that the pods' checksums are of what is really stored.
*/}}
{{- define "nativelike.keys" -}}
{{- if not (hasKey .Values "_keys") -}}
  {{- $stored := (lookup "v1" "Secret" .Release.Namespace (include "nativelike.name" .)).data | default dict -}}
  {{- $keys := dict -}}
  {{- range $key, $given := dict "token" .Values.token "redis-password" .Values.redis.password -}}
    {{- $needed := or $given.value (eq $key "token") (not $.Values.redis.url) -}}
    {{- if and $needed (not $given.existingSecret) -}}
      {{- $_ := set $keys $key ($given.value | default (get $stored $key | b64dec) | default (randAlphaNum 40)) -}}
    {{- end -}}
  {{- end -}}
  {{- $_ := set .Values "_keys" $keys -}}
{{- end -}}
{{- toYaml .Values._keys -}}
{{- end -}}

{{/* Where "token" or "redis-password" is kept, as YAML: name, key and checksum. Empty if there is none. Takes (list $ KEY). */}}
{{- define "nativelike.key" -}}
{{- $ := first . -}}
{{- $given := eq (last .) "token" | ternary $.Values.token $.Values.redis.password -}}
{{- $own := get (include "nativelike.keys" $ | fromYaml) (last .) -}}
{{- if $given.existingSecret -}}
{{- $stored := (lookup "v1" "Secret" $.Release.Namespace $given.existingSecret).data | default dict -}}
{{- dict "name" $given.existingSecret "key" $given.key "checksum" (get $stored $given.key | sha256sum) | toYaml -}}
{{- else if $own -}}
{{- dict "name" (include "nativelike.name" $) "key" (last .) "checksum" (b64enc $own | sha256sum) | toYaml -}}
{{- end -}}
{{- end -}}

{{/* Changes with the platforms' credentials, wherever they are kept. */}}
{{- define "nativelike.credentialsChecksum" -}}
{{- $all := list .Values.secrets -}}
{{- range .Values.existingSecrets -}}
{{- $all = append $all (lookup "v1" "Secret" $.Release.Namespace .).data -}}
{{- end -}}
{{- toJson $all | sha256sum -}}
{{- end -}}
