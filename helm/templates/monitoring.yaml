{{- $id := list $ "metrics" }}
{{- $job := include "nativelike.job" . }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "nativelike.metadata" $id | nindent 2 }}
spec:
  clusterIP: None
  # A worker that is not ready has the most to tell.
  publishNotReadyAddresses: true
  selector:
    {{- include "nativelike.selector" (list $ "") | nindent 4 }}
  # By name, which leaves out Redis.
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{ merge (include "nativelike.metadata" $id | fromYaml) (dict "labels" .Values.monitoring.labels) | toJson }}
spec:
  selector:
    matchLabels:
      {{- include "nativelike.selector" $id | nindent 6 }}
  endpoints:
    - port: metrics
      interval: 15s
      # The workers' own `service` label must not give way to the Operator's.
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ quote $job }}}
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name]}
{{- end }}
{{- if .Values.monitoring.prometheusRule }}
{{- if not .Values.monitoring.serviceMonitor }}
{{- fail "monitoring.prometheusRule needs monitoring.serviceMonitor" }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ merge (include "nativelike.metadata" $id | fromYaml) (dict "labels" .Values.monitoring.labels) | toJson }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace `job="nativelike"` (printf "job=%q" $job) | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ merge (include "nativelike.metadata" (list $ "dashboard") | fromYaml) (dict "labels" .Values.monitoring.dashboardLabels) | toJson }}
data:
  nativelike.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
