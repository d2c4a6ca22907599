# Single sign-on, Elasticsearch from ECK, a managed Redis, cert-manager, the Gateway API and the Prometheus operator.
config:
  auth:
    retention_days: 365
    oidc:
      issuer: https://login.example.com
      client_id: chronicle
      admin_groups: [platform]
  elasticsearch:
    url: ["https://history-es-http:9200"]
    username: chronicle
    replicas: 1
  redis:
    url: ["rediss://cache.example.com:6380"]
  policy:
    exclude: [acme/legal-*]
secrets:
  elasticsearch.password: {name: chronicle-elasticsearch-user, key: password}
  redis.password: {name: chronicle-redis, key: password}
authorities:
  elasticsearch: {name: history-es-http-certs-public, key: ca.crt}
mutualTLS:
  enabled: true
  issuerRef: {name: internal, kind: ClusterIssuer}
modelVolume:
  persistentVolumeClaim: {claimName: chronicle-model}
httpRoute:
  enabled: true
  parentRefs: [{name: edge, namespace: edge}]
  hostnames: [chronicle.example.com]
grpcRoute:
  enabled: true
  parentRefs: [{name: edge, namespace: edge}]
  hostnames: [chronicle-grpc.example.com]
networkPolicy:
  httpFrom: &edge
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: edge}
  grpcFrom: *edge
monitoring:
  otlpEndpoint: http://collector.monitoring:4318
  serviceMonitor: true
  alerts: true
  dashboard: true
  labels: {release: prometheus}
