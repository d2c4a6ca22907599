version: v2
modules:
  - path: proto
  # Written by `make generate` from the Go modules that the product links, so the two cannot differ.
  - path: .tools/proto
lint:
  use: [STANDARD, COMMENTS]
breaking:
  use: [FILE]
  # What is stored is binary, and no part of the API, so its fields may be renamed.
  ignore_only:
    FIELD_SAME_NAME: [proto/chronicle/storage]
    FIELD_SAME_JSON_NAME: [proto/chronicle/storage]
