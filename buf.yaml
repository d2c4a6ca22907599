version: v2
modules:
  - path: proto
  # Written by `make generate` from the Go modules that the product links, so the two cannot differ.
  - path: .tools/proto
lint:
  use: [STANDARD, COMMENTS]
breaking:
  use: [FILE]
