LINTER := bin/golangci-lint-v2.16.0

.PHONY: run test lint bench build

## run: serve the example workspace, and apply it again on every change
run: build
	@test -n "$$PURLIN_DATABASE_URL" || scripts/need postgres
	@bin/purlin dev examples/helpdesk

## test: run every test, with the race detector
test: build
	@scripts/need postgres cc curl ps seaweedfs
	go test -race -timeout 14m ./...
	cd examples/orders && PURLIN_PROGRAM=$(CURDIR)/bin/purlin go test -count=1 ./...

# The flags are those of a workspace's build, so that the first deploy finds the standard library compiled.
build:
	CGO_ENABLED=0 go build -trimpath -o bin/purlin ./cmd/purlin

lint: $(LINTER)
	go vet ./...
	$(LINTER) run ./...
	cd examples/helpdesk && ../../$(LINTER) run ./...
	cd examples/orders && ../../$(LINTER) run ./...
	cd bench && ../$(LINTER) run ./...
	cd bench/pocketbase && ../../$(LINTER) run ./...
	cd bench/river && ../../$(LINTER) run ./...

$(LINTER):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
	mv bin/golangci-lint $@

## bench: measure Purlin beside PocketBase and plain PostgreSQL. BENCH passes flags, as in BENCH=-help
bench: build
	@scripts/need postgres wrk ps
	cd bench/pocketbase && CGO_ENABLED=0 go build -o ../../bin/bench-pocketbase .
	cd bench/river && go build -o ../../bin/bench-river .
	cd bench && go build -o ../bin/bench .
	bin/bench $(BENCH)
