apiVersion: v1
kind: ServiceAccount
metadata: {{- include "chronicle.metadata" (list $ "services") | nindent 2 }}
automountServiceAccountToken: false
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
