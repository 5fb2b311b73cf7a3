apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "nativelike.metadata" (list $ "") | nindent 2 }}
data:
  NATIVELIKE_REDIS_URL: {{ include "nativelike.redisUrl" . | quote }}
  {{- include "nativelike.variables" (list $ "settings") | trim | nindent 2 }}
{{- with include "nativelike.keys" . | fromYaml }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "nativelike.metadata" (list $ "") | nindent 2 }}
data:
  {{- range $key, $value := . }}
  {{ $key }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
{{- if .Values.secrets }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "nativelike.metadata" (list $ "credentials") | nindent 2 }}
data:
  {{- range $variable, $value := include "nativelike.variables" (list $ "secrets") | fromYaml }}
  {{ $variable }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
