{{- define "chronicle.peer" -}}
{{ dict "podSelector" (dict "matchLabels" (include "chronicle.selector" . | fromYaml)) | toJson }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $config := include "chronicle.config" . | fromYaml }}
{{- $calls := dict "gateway" (list "ingest" "search" "insights") "ingest" (list "search") "insights" (list "search") "search" list }}
{{- $urls := dict
  "elasticsearch" (dig "elasticsearch" "url" list $config)
  "redis" (dig "redis" "url" list $config)
  "embedding" (list (dig "embedding" "url" (ternary "https://model-download" "" (empty .Values.modelVolume)) $config))
  "chat" (list (dig "chat" "url" "" $config))
  "everyone" (list (dig "auth" "oidc" "issuer" "" $config) .Values.monitoring.otlpEndpoint) }}
{{- $usualPorts := dict "https" 443 "http" 80 "redis" 6379 "rediss" 6379 }}

{{- range $role, $callees := $calls }}
{{- $ports := list }}
{{- range $group, $list := $urls }}{{ if include "chronicle.needs" (list $role $group) }}
  {{- range compact $list }}
    {{- $url := urlParse . }}
    {{- $ports = append $ports (regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (get $usualPorts $url.scheme) | int) }}
  {{- end }}
{{- end }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "chronicle.metadata" (list $ $role) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "chronicle.selector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- if eq $role "gateway" }}
    - ports: [{port: http}]
      {{- if $policy.httpFrom }}
      from:
        - {{ include "chronicle.peer" (list $ "test") }}
        {{- toYaml $policy.httpFrom | nindent 8 }}
      {{- end }}
    {{- else }}
    - ports: [{port: grpc}]
      from:
        {{- range $caller, $itsCallees := $calls }}{{ if has $role $itsCallees }}
        - {{ include "chronicle.peer" (list $ $caller) }}
        {{- end }}{{ end }}
        {{- with $policy.grpcFrom }}{{ toYaml . | nindent 8 }}{{ end }}
    {{- end }}
    {{- with $policy.metricsFrom }}
    - ports: [{port: metrics}]
      from: {{ toJson . }}
    {{- end }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # OpenShift's DNS pods listen on 5353, and a policy sees the pod's port, not the Service's.
    - ports: [{port: 5353, protocol: UDP}, {port: 5353, protocol: TCP}]
      to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: openshift-dns}}}]
    {{- range $callees }}
    - ports: [{port: 7421}]
      to: [{{ include "chronicle.peer" (list $ .) }}]
    {{- end }}
    {{- range uniq $ports }}
    - ports: [{port: {{ . }}}]
    {{- end }}
    {{- with $policy.extraEgress }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}

{{- if .Values.evaluation.enabled }}
{{- range $engine := list "elasticsearch" "redis" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "chronicle.metadata" (list $ $engine) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "chronicle.selector" (list $ $engine) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: {{ $engine }}}]
      from:
        {{- range get (include "chronicle.neededBy" $ | fromYaml) $engine }}
        - {{ include "chronicle.peer" (list $ .) }}
        {{- end }}
{{- end }}
{{- end }}
{{- end }}
