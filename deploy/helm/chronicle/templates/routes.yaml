{{- $name := include "chronicle.name" . }}
{{- with .Values.ingress }}{{ if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "chronicle.metadata" (list $ "gateway") | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $name }}-gateway, port: {name: http}}
{{- end }}{{ end }}

{{- with .Values.httpRoute }}{{ if .enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "chronicle.metadata" (list $ "gateway") | nindent 2 }}
spec:
  parentRefs: {{ toJson .parentRefs }}
  hostnames: {{ toJson .hostnames }}
  rules:
    - backendRefs: [{name: {{ $name }}-gateway, port: 80}]
{{- end }}{{ end }}

{{- with .Values.grpcRoute }}{{ if .enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {{- include "chronicle.metadata" (list $ "grpc") | nindent 2 }}
spec:
  parentRefs: {{ toJson .parentRefs }}
  hostnames: {{ toJson .hostnames }}
  rules:
    {{- range $role, $services := $.Files.Get "files/grpc-services.yaml" | fromYaml }}
    - backendRefs: [{name: {{ $name }}-{{ $role }}, port: 7421}]
      matches:
        {{- range $services }}
        - method: {service: {{ . }}}
        {{- end }}
    {{- end }}
{{- end }}{{ end }}
