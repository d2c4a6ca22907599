{{- range $role := list "gateway" "ingest" "search" "insights" }}
---
apiVersion: v1
kind: Service
metadata: {{- include "chronicle.metadata" (list $ $role) | nindent 2 }}
spec:
  selector: {{- include "chronicle.selector" (list $ $role) | nindent 4 }}
  {{- if ne $role "gateway" }}
  # Headless, so that callers see every replica and balance each call, not each connection.
  clusterIP: None
  {{- end }}
  ports:
    {{- if eq $role "gateway" }}
    - {name: http, port: 80, targetPort: http}
    {{- else }}
    - {name: grpc, port: 7421, targetPort: grpc{{ if not $.Values.mutualTLS.enabled }}, appProtocol: kubernetes.io/h2c{{ end }}}
    {{- end }}
    - {name: metrics, port: 9464, targetPort: metrics}
{{- end }}
