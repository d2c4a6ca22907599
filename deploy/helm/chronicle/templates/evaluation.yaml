{{- if .Values.evaluation.enabled }}
{{- range $engine, $port := dict "elasticsearch" 9200 "redis" 6379 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "chronicle.metadata" (list $ $engine) | nindent 2 }}
spec:
  selector: {{- include "chronicle.selector" (list $ $engine) | nindent 4 }}
  ports: [{name: {{ $engine }}, port: {{ $port }}}]
{{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "chronicle.metadata" (list $ "elasticsearch") | nindent 2 }}
spec:
  serviceName: {{ include "chronicle.name" . }}-elasticsearch
  selector:
    matchLabels: {{- include "chronicle.selector" (list $ "elasticsearch") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "chronicle.selector" (list $ "elasticsearch") | nindent 8 }}
    spec:
      serviceAccountName: {{ include "chronicle.name" . }}-services
      {{- include "chronicle.podSecurity" 1000 | nindent 6 }}
      containers:
        - name: elasticsearch
          image: {{ .Values.evaluation.elasticsearchImage | quote }}
          env:
            - {name: discovery.type, value: single-node}
            - {name: xpack.security.enabled, value: "false"}
            # Memory mapping needs a kernel setting that a restricted pod cannot change.
            - {name: node.store.allow_mmap, value: "false"}
          ports: [{name: elasticsearch, containerPort: 9200}]
          readinessProbe:
            httpGet: {path: /_cluster/health, port: elasticsearch}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          {{- include "chronicle.containerSecurity" false | nindent 10 }}
          volumeMounts: [{name: data, mountPath: /usr/share/elasticsearch/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.evaluation.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.evaluation.storage }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "chronicle.metadata" (list $ "redis") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "chronicle.selector" (list $ "redis") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "chronicle.selector" (list $ "redis") | nindent 8 }}
    spec:
      serviceAccountName: {{ include "chronicle.name" . }}-services
      {{- include "chronicle.podSecurity" 999 | nindent 6 }}
      containers:
        - name: redis
          image: {{ .Values.evaluation.redisImage | quote }}
          args: [redis-server, --save, "", --maxmemory, 96mb, --maxmemory-policy, allkeys-lru]
          ports: [{name: redis, containerPort: 6379}]
          readinessProbe:
            tcpSocket: {port: redis}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 192Mi}
          {{- include "chronicle.containerSecurity" true | nindent 10 }}
{{- end }}
