apiVersion: v1
kind: Pod
metadata:
  {{- include "chronicle.metadata" (list $ "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  serviceAccountName: {{ include "chronicle.name" . }}-services
  {{- include "chronicle.podSecurity" 65532 | nindent 2 }}
  containers:
    - name: ready
      image: {{ include "chronicle.image" . | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args: [serve, check, "http://{{ include "chronicle.host" (list $ "gateway") }}:80"]
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {memory: 64Mi}
      {{- include "chronicle.containerSecurity" true | nindent 6 }}
