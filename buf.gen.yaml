version: v2
clean: true
managed:
  enabled: true
  override:
    - file_option: go_package
      path: chronicle
      value: github.com/chronicle/chronicle/gen/chronicle/v1;chroniclev1
  disable:
    - path: google
    - path: buf
inputs:
  - directory: proto
plugins:
  - local: protoc-gen-go
    out: gen
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: gen
    opt: paths=source_relative
