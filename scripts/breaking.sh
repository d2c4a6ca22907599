#!/usr/bin/env bash
# Fails if the protos break a program that was written against those at a git revision.
set -euo pipefail
cd "$(dirname "$0")/.."

# The imports are not in git, so the old protos are built beside a copy of today's.
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
git archive "$1" proto buf.yaml | tar -C "$old" -xf -
mkdir "$old/.tools"
cp -R .tools/proto "$old/.tools"
buf build "$old/proto" --output "$old/released.binpb"
buf breaking proto --against "$old/released.binpb" --exclude-imports
