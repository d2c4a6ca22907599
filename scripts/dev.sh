#!/usr/bin/env bash
# Runs the four services on loopback until one of them ends. `make dev` runs it with the engines.
set -euo pipefail

chronicle=bin/chronicle
port=${CHRONICLE_DEV_PORT:-7420}
CHRONICLE_AUTH_SECRET=${CHRONICLE_AUTH_SECRET:-$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')}
export CHRONICLE_AUTH_SECRET
export CHRONICLE_ELASTICSEARCH_URL=${CHRONICLE_TEST_ELASTICSEARCH:?} CHRONICLE_REDIS_URL=${CHRONICLE_TEST_REDIS:?}
export CHRONICLE_PEERS_SEARCH=127.0.0.1:$((port + 1)) CHRONICLE_PEERS_INGEST=127.0.0.1:$((port + 2)) CHRONICLE_PEERS_INSIGHTS=127.0.0.1:$((port + 3))

trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
"$chronicle" serve search --grpc "$CHRONICLE_PEERS_SEARCH" &
"$chronicle" serve ingest --grpc "$CHRONICLE_PEERS_INGEST" &
"$chronicle" serve insights --grpc "$CHRONICLE_PEERS_INSIGHTS" &
"$chronicle" serve gateway --http "127.0.0.1:$port" &

running() { (($(jobs -rp | wc -l) == 4)); }
until curl --fail --silent --noproxy '*' --output /dev/null "http://127.0.0.1:$port/readyz"; do
  running
  sleep 0.3
done
cat <<TEXT

Chronicle is ready. Its data is thrown away when you stop it. In another terminal:

  export CHRONICLE_SERVER=http://127.0.0.1:$port
  export CHRONICLE_TOKEN=$("$chronicle" token create --user "${USER:-dev}" --role admin)
  $chronicle standup

TEXT
while running; do sleep 1; done
