{{- $labels := .Values.monitoring.labels }}
{{- $jobs := printf "job=~\"%s-(gateway|ingest|search|insights)\",namespace=\"%s\"" (include "chronicle.name" .) .Release.Namespace }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{ merge (include "chronicle.metadata" (list $ "metrics") | fromYaml) (dict "labels" $labels) | toJson }}
spec:
  selector:
    matchLabels: {{ omit (include "chronicle.selector" (list $ "any") | fromYaml) "app.kubernetes.io/component" | toJson }}
  endpoints: [{port: metrics}]
{{- end }}

{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ merge (include "chronicle.metadata" (list $ "alerts") | fromYaml) (dict "labels" $labels) | toJson }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "job=~\".*chronicle.*\"" $jobs | nindent 2 }}
{{- end }}

{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ merge (include "chronicle.metadata" (list $ "dashboard") | fromYaml) (dict "labels" (dict "grafana_dashboard" "1")) | toJson }}
data:
  chronicle.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
