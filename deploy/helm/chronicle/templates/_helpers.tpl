{{/* The start of every name, short enough for the longest suffix. */}}
{{- define "chronicle.name" -}}
{{- ternary .Release.Name (printf "%s-chronicle" .Release.Name) (contains "chronicle" .Release.Name) | trunc 38 | trimSuffix "-" -}}
{{- end -}}

{{/* The helpers below that speak of a component take (list $ component). */}}

{{- define "chronicle.selector" -}}
app.kubernetes.io/name: chronicle
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "chronicle.labels" -}}
{{ include "chronicle.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{- define "chronicle.metadata" -}}
name: {{ include "chronicle.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "chronicle.labels" . | nindent 2 }}
{{- end -}}

{{- define "chronicle.host" -}}
{{ include "chronicle.name" (first .) }}-{{ last . }}.{{ (first .).Release.Namespace }}.svc
{{- end -}}

{{/* A service's own values over the defaults. */}}
{{- define "chronicle.service" -}}
{{- mergeOverwrite (deepCopy (first .).Values.defaults) (get (first .).Values (last .)) | toYaml -}}
{{- end -}}

{{- define "chronicle.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end -}}
{{- end -}}

{{/* What a pod that runs as the given user needs for the `restricted` Pod Security standard. */}}
{{- define "chronicle.podSecurity" -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ . }}
  runAsGroup: {{ . }}
  fsGroup: {{ . }}
  seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{/* The same for a container. It takes whether the root file system is read-only. */}}
{{- define "chronicle.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: {{ . }}
  capabilities: {drop: [ALL]}
{{- end -}}

{{/* GOMEMLIMIT for a container's memory limit. It is a soft limit, and leaves out the program's own pages, so it needs room above it. */}}
{{- define "chronicle.goMemoryLimit" -}}
{{- $units := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- $unit := regexFind "[A-Za-z]*$" (toString .) -}}
{{- divf (mulf (trimSuffix $unit (toString .)) (get $units $unit) 0.75) 1048576 | int }}MiB
{{- end -}}
