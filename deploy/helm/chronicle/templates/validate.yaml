{{- /* What values.schema.json cannot say, or not clearly. This file renders nothing. */ -}}
{{- $config := include "chronicle.config" . | fromYaml -}}
{{- if not (or .Values.generateAuthSecret (hasKey .Values.secrets "auth.secret") (dig "auth" "oidc" "issuer" "" $config)) -}}
  {{- fail "Chronicle does not install without authentication: set config.auth.oidc, or generateAuthSecret=true, or secrets.\"auth.secret\"" -}}
{{- end -}}
{{- if and (dig "auth" "oidc" "issuer" "" $config) (not (dig "auth" "oidc" "client_id" "" $config)) -}}
  {{- fail "config.auth.oidc.client_id must be set with config.auth.oidc.issuer" -}}
{{- end -}}
{{- if not (dig "elasticsearch" "url" list $config) -}}
  {{- fail "set config.elasticsearch.url, or evaluation.enabled=true to try Chronicle on an engine of its own" -}}
{{- end -}}
{{- with .Values.mutualTLS -}}
  {{- if and .enabled .issuerRef .existingSecret -}}
    {{- fail "give only one of mutualTLS.issuerRef and mutualTLS.existingSecret" -}}
  {{- end -}}
{{- end -}}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) -}}
  {{- fail "ingress.host must be set" -}}
{{- end -}}
{{- range $route := list "httpRoute" "grpcRoute" -}}
  {{- if and (get $.Values $route).enabled (not (get $.Values $route).parentRefs) -}}
    {{- fail (printf "%s.parentRefs must name a Gateway" $route) -}}
  {{- end -}}
{{- end -}}
{{- if and .Values.grpcRoute.enabled .Values.networkPolicy.enabled (not .Values.networkPolicy.grpcFrom) -}}
  {{- fail "networkPolicy.grpcFrom must admit the proxy behind grpcRoute" -}}
{{- end -}}
{{- range $role := list "gateway" "ingest" "search" "insights" -}}
  {{- $service := include "chronicle.service" (list $ $role) | fromYaml -}}
  {{- if and $service.autoscaling.enabled (gt (int $service.replicas) (int $service.autoscaling.maxReplicas)) -}}
    {{- fail (printf "%s.replicas is above %s.autoscaling.maxReplicas" $role $role) -}}
  {{- end -}}
{{- end -}}
