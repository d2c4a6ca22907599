apiVersion: v1
kind: ConfigMap
metadata: {{- include "chronicle.metadata" (list $ "config") | nindent 2 }}
data:
  config.yaml: | {{- include "chronicle.config" . | nindent 4 }}
