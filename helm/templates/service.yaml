{{- $id := list $ "server" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "nativelike.selector" $id | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "ingress.host: give the dashboard's host name" .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .tlsSecret }}
  tls:
    - {hosts: [{{ quote $host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          # Everything but /metrics and the health checks, which need no token.
          {{- range $path := list "/" "/sign-in" "/docs" "/openapi.json" "/static" "/v1" }}
          - path: {{ $path }}
            pathType: {{ if eq $path "/" }}Exact{{ else if contains "." $path }}ImplementationSpecific{{ else }}Prefix{{ end }}
            backend: {service: {name: {{ include "nativelike.name" $ }}-server, port: {name: http}}}
          {{- end }}
{{- end }}
{{- end }}
