generateAuthSecret: true
evaluation:
  enabled: true
defaults:
  replicas: 1
  autoscaling:
    enabled: false
ingress:
  enabled: true
  host: chronicle.example.com
  tlsSecret: chronicle-example-com
