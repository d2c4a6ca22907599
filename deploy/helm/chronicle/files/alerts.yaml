groups:
  - name: chronicle
    rules:
      - alert: ChronicleServiceDown
        expr: max by (job) (up{job=~".*chronicle.*"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.job }} answers.
      - alert: ChronicleStoreUnavailable
        expr: max(chronicle_store_up{job=~".*chronicle.*"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Search cannot reach Elasticsearch. Laptops answer locally and keep their backlog.
      - alert: ChronicleRequestsFailing
        expr: |
          sum(rate(http_server_request_duration_seconds_count{job=~".*chronicle.*",http_response_status_code=~"5.."}[5m]))
            / sum(rate(http_server_request_duration_seconds_count{job=~".*chronicle.*"}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 5% of the gateway's requests fail.
      - alert: ChronicleSearchSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (
            rate(http_server_request_duration_seconds_bucket{job=~".*chronicle.*",http_route="/v1/search"}[10m]))) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One search in twenty takes more than a second.
      - alert: ChronicleUploadsRejected
        expr: sum(increase(chronicle_ingest_uploads_total{job=~".*chronicle.*",outcome="rejected"}[1h])) > 20
        labels: {severity: info}
        annotations:
          summary: Uploads are being rejected as invalid. `chronicle status` on the sender says why.
