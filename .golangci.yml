version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    # The layers. Tests may cross them, to run against the real thing.
    depguard:
      rules:
        gateway:
          files: ["**/services/gateway/**", "!$test"]
          deny:
            - {pkg: github.com/chronicle/chronicle/services/ingest, desc: &grpc "services know each other only through gRPC"}
            - {pkg: github.com/chronicle/chronicle/services/insights, desc: *grpc}
            - {pkg: github.com/chronicle/chronicle/services/search, desc: *grpc}
        ingest:
          files: ["**/services/ingest/**", "!$test"]
          deny:
            - {pkg: github.com/chronicle/chronicle/services/gateway, desc: *grpc}
            - {pkg: github.com/chronicle/chronicle/services/insights, desc: *grpc}
            - {pkg: github.com/chronicle/chronicle/services/search, desc: *grpc}
        insights:
          files: ["**/services/insights/**", "!$test"]
          deny:
            - {pkg: github.com/chronicle/chronicle/services/gateway, desc: *grpc}
            - {pkg: github.com/chronicle/chronicle/services/ingest, desc: *grpc}
            - {pkg: github.com/chronicle/chronicle/services/search, desc: *grpc}
        search:
          files: ["**/services/search/**", "!$test"]
          deny:
            - {pkg: github.com/chronicle/chronicle/services/gateway, desc: *grpc}
            - {pkg: github.com/chronicle/chronicle/services/ingest, desc: *grpc}
            - {pkg: github.com/chronicle/chronicle/services/insights, desc: *grpc}
        below-the-client:
          files: ["**/services/**", "**/internal/**", "!**/client/**", "!**/e2e/**", "!$test"]
          deny:
            - {pkg: github.com/chronicle/chronicle/client, desc: "services and shared packages do not depend on the client"}
        only-the-host-wires-services:
          files: ["**/client/**", "**/internal/**", "!**/services/**", "!**/internal/host/**", "!$test"]
          deny:
            - {pkg: github.com/chronicle/chronicle/services, desc: "call a service through gRPC; only internal/host starts one"}
        services-do-not-wire:
          files: ["**/services/**", "!$test"]
          deny:
            - {pkg: github.com/chronicle/chronicle/internal/host, desc: "the host imports the services"}
        stores:
          files: ["**/services/search/internal/store/**"]
          deny:
            - {pkg: unsafe, desc: "a store uses only its driver's public API"}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(redact\.New|config\.Redaction\.Filter)$
          msg: Use the filter that the host passes in, which has the organisation's own rules.
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [revive]
        text: context-as-argument
      - path: _test\.go|internal/(redact|platform/config)/
        linters: [forbidigo]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/chronicle/chronicle]
