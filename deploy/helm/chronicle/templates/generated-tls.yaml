{{- /*
The services' certificate, if nothing else provides one. Both Secrets are kept from one upgrade to
the next, and one that is deleted is made again. No pod mounts the authority's key.
*/}}
{{- if and .Values.mutualTLS.enabled (not .Values.mutualTLS.issuerRef) (not .Values.mutualTLS.existingSecret) }}
{{- $name := include "chronicle.name" . }}
{{- $days := 3650 }}

{{- $ca := dict }}
{{- with (lookup "v1" "Secret" .Release.Namespace (printf "%s-generated-ca" $name)).data }}
  {{- $ca = buildCustomCert (get . "tls.crt") (get . "tls.key") }}
{{- else }}
  {{- $ca = genCAWithKey (printf "%s-ca" $name) $days (genPrivateKey "ecdsa") }}
{{- end }}

{{- $data := (lookup "v1" "Secret" .Release.Namespace (printf "%s-generated-tls" $name)).data | default dict }}
{{- if ne (get $data "ca.crt") (b64enc $ca.Cert) }}
  {{- /* localhost is for `kubectl port-forward`. */}}
  {{- $hosts := list "localhost" }}
  {{- range list "ingest" "search" "insights" }}{{ $hosts = append $hosts (include "chronicle.host" (list $ .)) }}{{ end }}
  {{- $cert := genSignedCertWithKey $name list $hosts $days $ca (genPrivateKey "ecdsa") }}
  {{- $data = dict "tls.crt" (b64enc $cert.Cert) "tls.key" (b64enc $cert.Key) "ca.crt" (b64enc $ca.Cert) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata: {{- include "chronicle.metadata" (list $ "generated-ca") | nindent 2 }}
type: kubernetes.io/tls
data: {{ dict "tls.crt" (b64enc $ca.Cert) "tls.key" (b64enc $ca.Key) | toJson }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "chronicle.metadata" (list $ "generated-tls") | nindent 2 }}
type: kubernetes.io/tls
data: {{ toJson $data }}
{{- end }}
