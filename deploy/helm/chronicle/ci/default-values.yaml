# The plain case: the organisation's own engines, and tokens from an operator.
generateAuthSecret: true
config:
  elasticsearch:
    url: [https://elasticsearch.example.com:9200]
  redis:
    url: [redis://redis.example.com]
