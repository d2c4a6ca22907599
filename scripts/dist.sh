#!/usr/bin/env bash
# Builds a release's archives and their checksums into dist/.
#
#   dist.sh VERSION [OS/ARCH...]
set -euo pipefail
cd "$(dirname "$0")/.."

version=$1
shift
(($#)) || set -- {linux,darwin,windows}/{amd64,arm64}
dist=${DIST:-dist}
mkdir -p "$dist"
rm -rf "$dist"/chronicle_* "$dist/checksums.txt"

for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=chronicle_${version}_${os}_$arch
  GOOS=$os GOARCH=$arch CGO_ENABLED=0 GOWORK=off go build -trimpath -o "$dist/$name/" \
    -ldflags "-s -w -X github.com/chronicle/chronicle/internal/platform/version.stamped=$version" ./cmd/chronicle
  cp LICENSE README.md "$dist/$name"
  if [[ $os == windows ]]; then
    (cd "$dist" && python3 -m zipfile --create "$name.zip" "$name")
  else
    tar -C "$dist" -czf "$dist/$name.tar.gz" "$name"
  fi
  rm -r "${dist:?}/$name"
done

cd "$dist"
shasum --algorithm 256 chronicle_* >checksums.txt
cat checksums.txt
