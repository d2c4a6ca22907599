{{- $name := include "chronicle.name" . }}
{{- $secrets := deepCopy .Values.secrets }}
{{- range include "chronicle.generated" . | fromJsonArray }}
  {{- $_ := set $secrets . (dict "name" (printf "%s-generated" $name) "key" .) }}
{{- end }}
{{- range $role := list "gateway" "ingest" "search" "insights" }}
{{- $service := include "chronicle.service" (list $ $role) | fromYaml }}
{{- $isGateway := eq $role "gateway" }}

{{- /* Each volume goes by its mount path. */}}
{{- $volumes := dict "/etc/chronicle" (dict "configMap" (dict "name" (printf "%s-config" $name))) }}
{{- with $.Values.mutualTLS }}{{ if .enabled }}
  {{- $_ := set $volumes "/etc/chronicle-tls" (dict "secret" (dict "secretName" (.existingSecret | default (printf "%s-%s" $name (ternary "generated-tls" "tls" (empty .issuerRef)))))) }}
{{- end }}{{ end }}
{{- range $engine, $from := $.Values.authorities }}{{ if include "chronicle.needs" (list $role $engine) }}
  {{- $_ := set $volumes (printf "/etc/chronicle-%s" $engine) (dict "secret" (dict "secretName" $from.name "items" (list (dict "key" $from.key "path" "ca.crt")))) }}
{{- end }}{{ end }}
{{- if and (eq $role "search") $.Values.modelVolume }}
  {{- $_ := set $volumes "/var/lib/chronicle-model" $.Values.modelVolume }}
{{- else if eq $role "search" }}
  {{- $_ := set $volumes "/var/cache/chronicle-downloads" (dict "emptyDir" (dict "sizeLimit" "1Gi")) }}
{{- end }}

{{- /* The kubelet's gRPC probe cannot speak TLS. No probe depends on an engine, which a restart would not mend. */}}
{{- $probe := dict "grpc" (dict "port" 7421) }}
{{- if or $isGateway $.Values.mutualTLS.enabled }}
  {{- $probe = dict "httpGet" (dict "path" "/healthz" "port" (ternary "http" "metrics" $isGateway)) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "chronicle.metadata" (list $ $role) | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  # A new pod has been in DNS for as long as answers are cached before an old one goes.
  minReadySeconds: {{ ternary 5 35 $isGateway }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "chronicle.selector" (list $ $role) | nindent 6 }}
  template:
    metadata:
      labels: {{- include "chronicle.labels" (list $ $role) | nindent 8 }}
      annotations:
        checksum/config: {{ include "chronicle.config" $ | sha256sum }}
        {{- with $service.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ $name }}-services
      {{- include "chronicle.podSecurity" 65532 | nindent 6 }}
      terminationGracePeriodSeconds: 60
      topologySpreadConstraints:
        {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "chronicle.selector" (list $ $role) | nindent 14 }}
        {{- end }}
      {{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $service $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers:
        - name: {{ $role }}
          image: {{ include "chronicle.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args:
            - serve
            - {{ $role }}
            - --config=/etc/chronicle/config.yaml
            - {{ ternary "--http=:7420" "--grpc=:7421" $isGateway }}
            - --metrics=:9464
          ports:
            - {{ ternary "{name: http, containerPort: 7420}" "{name: grpc, containerPort: 7421}" $isGateway }}
            - {name: metrics, containerPort: 9464}
          env:
            - {name: CHRONICLE_HOME, value: /var/lib/chronicle}
            - {name: XDG_CACHE_HOME, value: /var/cache/chronicle-downloads}
            {{- with dig "resources" "limits" "memory" "" $service }}
            - {name: GOMEMLIMIT, value: {{ include "chronicle.goMemoryLimit" . }}}
            {{- end }}
            {{- with $.Values.monitoring.otlpEndpoint }}
            - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }}}
            {{- end }}
            {{- range $key, $from := $secrets }}{{ if include "chronicle.needs" (list $role $key) }}
            - name: CHRONICLE_{{ $key | replace "." "_" | upper }}
              valueFrom:
                secretKeyRef: {{ toJson $from }}
            {{- end }}{{ end }}
            {{- with $service.env }}{{ toYaml . | nindent 12 }}{{ end }}
          startupProbe: {{ merge (dict "periodSeconds" 2 "failureThreshold" 150) $probe | toJson }}
          readinessProbe: {{ merge (dict "periodSeconds" 5 "timeoutSeconds" 3) $probe | toJson }}
          livenessProbe: {{ merge (dict "periodSeconds" 10 "timeoutSeconds" 5 "failureThreshold" 6) $probe | toJson }}
          lifecycle:
            # Endpoints are withdrawn while it sleeps, and it drains after.
            preStop:
              sleep: {seconds: 5}
          resources: {{- toYaml $service.resources | nindent 12 }}
          {{- include "chronicle.containerSecurity" true | nindent 10 }}
          volumeMounts:
            {{- range $path, $source := $volumes }}
            - {name: {{ base $path }}, mountPath: {{ $path }}, readOnly: {{ not (hasKey $source "emptyDir") }}}
            {{- end }}
      volumes:
        {{- range $path, $source := $volumes }}
        - {{ merge (dict "name" (base $path)) $source | toJson }}
        {{- end }}
{{- end }}
