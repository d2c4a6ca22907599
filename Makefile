MODULES := . e2e examples/go
PACKAGES := $(addsuffix /...,$(addprefix ./,$(MODULES)))
TOOLS := $(CURDIR)/.tools
PYTHON := $(TOOLS)/python/bin/python
# The race detector needs a C compiler. Without one, the tests run without it.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)
export PATH := $(TOOLS)/bin:$(PATH)

.PHONY: build test lint generate check-generated dev

## build: the program, as bin/chronicle
build:
	CGO_ENABLED=0 go build -o bin/chronicle ./cmd/chronicle

## test: every test, on real engines that are started for the purpose
test: build
	@$(MAKE) --no-print-directory $(PYTHON) || echo "NO PYTHON WITH grpcio: THE PYTHON EXAMPLE WILL BE SKIPPED"
	CHRONICLE_TEST_BINARY=$(CURDIR)/bin/chronicle CHRONICLE_TEST_PYTHON=$$(test -x $(PYTHON) && echo $(PYTHON)) \
		scripts/engines.sh run go test $(RACE) -timeout 20m $(PACKAGES)

## lint: needs buf and golangci-lint
lint: $(TOOLS)/proto $(PYTHON)
	buf lint proto
	buf format --diff --exit-code proto
	go vet $(PACKAGES)
	for module in $(MODULES) tools; do (cd $$module && GOWORK=off go mod tidy -diff && GOWORK=off golangci-lint run) || exit; done
	cd examples/python && $(PYTHON) -m ruff check --no-cache && $(PYTHON) -m ruff format --no-cache --check
	cd examples/python && $(PYTHON) -m mypy --strict --cache-dir=$(TOOLS)/mypy .

## generate: gen/, from proto/; needs buf
generate: $(TOOLS)/proto
	buf generate

check-generated: $(TOOLS)/proto
	rm -rf $(TOOLS)/fresh && buf generate --output $(TOOLS)/fresh
	diff -r --exclude=openapi.go gen $(TOOLS)/fresh/gen || { echo 'gen/ is out of date; run `make generate`'; exit 1; }

## dev: OpenSearch, Redis and the four services on loopback, until Ctrl-C
dev: build
	scripts/engines.sh run scripts/dev.sh

$(TOOLS)/proto: tools/go.mod tools/protodeps/main.go
	cd tools && GOWORK=off GOBIN=$(TOOLS)/bin go install tool && GOWORK=off go run ./protodeps $@
	touch $@

$(PYTHON): examples/python/requirements-dev.txt
	python3 -m venv --copies $(TOOLS)/python && $@ -m pip install --quiet -r $< || { rm -rf $(TOOLS)/python; exit 1; }
	touch $@
