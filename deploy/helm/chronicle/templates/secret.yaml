{{- with include "chronicle.generated" . | fromJsonArray }}
{{- $before := lookup "v1" "Secret" $.Release.Namespace (printf "%s-generated" (include "chronicle.name" $)) }}
apiVersion: v1
kind: Secret
metadata: {{- include "chronicle.metadata" (list $ "generated") | nindent 2 }}
data:
  {{- range . }}
  {{ . }}: {{ dig "data" . (randAlphaNum 48 | b64enc) $before }}
  {{- end }}
{{- end }}
