version: v2
managed:
  enabled: true
  override:
    - file_option: go_package
      path: chronicle/v1
      value: github.com/chronicle/chronicle/gen/chronicle/v1;chroniclev1
    - file_option: go_package
      path: chronicle/storage/v1
      value: github.com/chronicle/chronicle/gen/chronicle/storage/v1;storagev1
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
  - local: protoc-gen-grpc-gateway
    out: gen
    opt: paths=source_relative
  - local: protoc-gen-openapiv2
    out: gen/openapi
    strategy: all
    opt:
      - allow_merge=true
      - merge_file_name=chronicle
      - openapi_configuration=proto/openapi.yaml
