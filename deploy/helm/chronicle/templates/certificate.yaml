{{- if and .Values.mutualTLS.enabled .Values.mutualTLS.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "chronicle.metadata" (list $ "tls") | nindent 2 }}
spec:
  secretName: {{ include "chronicle.name" . }}-tls
  issuerRef: {{ toJson .Values.mutualTLS.issuerRef }}
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  usages: [digital signature, server auth, client auth]
  dnsNames:
    {{- range list "ingest" "search" "insights" }}
    - {{ include "chronicle.host" (list $ .) }}
    {{- end }}
{{- end }}
