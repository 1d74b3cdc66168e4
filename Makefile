LINTER := bin/golangci-lint-v2.16.0

# These are the settings of a workspace's build. So the host, the linter, the tests and the first deploy share what is compiled.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath

# The benchmark's modules that import another product. Compiling those takes minutes, so the linters that need types run in "make bench".
PEERS := actors pocketbase river

PACKAGES := console/node_modules/.package-lock.json

.PHONY: run test race soak lint bench dist build console

## run: serve the example workspace, and apply it again on every change
run: build
	@test -n "$$PURLIN_DATABASE_URL" || scripts/need postgres
	@bin/purlin dev examples/helpdesk

## test: run every test
test: build $(PACKAGES)
	@scripts/need postgres curl ps seaweedfs chromium
	@rm -rf bin/test-builds && mkdir bin/test-builds
	TEST_GO_COMMAND=$(CURDIR)/scripts/go-once TEST_BUILDS=$(CURDIR)/bin/test-builds go test -vet=off ./...
	@rm -rf bin/test-builds
	cd examples/orders && PURLIN_PROGRAM=$(CURDIR)/bin/purlin go test -count=1 ./...
	cd console && npm run -s fresh && npm test -s

## race: run the tests with the race detector, which takes several times as long
race:
	@scripts/need postgres cc curl ps seaweedfs
	CGO_ENABLED=1 go test -race -timeout 30m ./...

## soak: run the fault test for long, at full load. SOAK passes flags, as in SOAK="-faults.seed 7"
soak:
	@scripts/need postgres ps
	go test -tags soak -count=1 -timeout 0 -v -run OutlastsTheFaults ./cmd/purlin -faults.rounds 20 -faults.pause 0 $(SOAK)

build:
	go build -o bin/purlin ./cmd/purlin

## dist: build the archives for Linux and macOS in dist/, and run the tutorial with this machine's and with go install's program
dist:
	@scripts/need postgres curl
	scripts/dist
	scripts/check-dist

## console: after a change to the API or to console/src, renew the console's types and its committed bundle
console: build $(PACKAGES)
	@scripts/need postgres
	cd console && npm run -s generate && npm run -s build
	go build -o bin/purlin ./cmd/purlin

$(PACKAGES): console/package-lock.json
	cd console && npm ci

## lint: run the linter, which includes go vet, on every module, and the console's linter, formatter and type checker
lint: $(LINTER) $(PACKAGES)
	cd console && npm run -s lint
	$(LINTER) run ./...
	cd examples/helpdesk && ../../$(LINTER) run ./...
	cd examples/orders && ../../$(LINTER) run ./...
	cd bench && ../$(LINTER) run ./...
	for peer in $(PEERS); do (cd bench/$$peer && ../../$(LINTER) run --fast-only ./...) || exit; done

$(LINTER):
	GOBIN=$(CURDIR)/bin go install -ldflags='-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
	mv bin/golangci-lint $@

## bench: measure Purlin beside PocketBase and plain PostgreSQL. BENCH passes flags, as in BENCH=-help
bench: build $(LINTER)
	@scripts/need postgres wrk ps
	for peer in $(PEERS); do (cd bench/$$peer && ../../$(LINTER) run ./... && go build -o ../../bin/bench-$$peer .) || exit; done
	cd bench && go build -o ../bin/bench .
	bin/bench $(BENCH)
