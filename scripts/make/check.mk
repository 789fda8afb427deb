.PHONY: lint lint-go lint-scripts lint-tools race cross check-generated test-arm64

LINT := $(TOOLS)/lint/bin
PACKAGES ?= ./...
# A cache shared with another checkout replays findings under that one's paths, which the exclusions do not match.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
tracked = $(shell git ls-files --cached --others --exclude-standard $(1))

lint: lint-go lint-scripts ## run go vet, golangci-lint, ruff, mypy and shellcheck

lint-tools:
	@scripts/conda-env.sh $(TOOLS)/lint golangci-lint=2.12.2 ruff=0.16.9 mypy=2.3.0 shellcheck=0.11.0 numpy

lint-go: lint-tools
	$(OPENBLAS) go vet $(PACKAGES)
	$(OPENBLAS) $(LINT)/golangci-lint run $(PACKAGES)
	$(LINT)/golangci-lint run ./kernels/lapack
	cd kernels/gen && $(abspath $(LINT))/golangci-lint run

lint-scripts: lint-tools
	$(LINT)/shellcheck $(call tracked,'*.sh' '*.sbatch' .ci/run)
	$(LINT)/ruff check --quiet
	$(LINT)/ruff format --check --quiet
	$(if $(call tracked,'*.py'),$(LINT)/mypy $(call tracked,'*.py'))

race: ## run the short tests under the race detector
	$(OPENBLAS) go test -race -short ./...

cross: ## check that the command builds without cgo and for arm64, and its system calls for macOS
	CGO_ENABLED=0 go build -tags openblas -o /dev/null ./cmd/rggbench
	GOARCH=arm64 go build -o /dev/null ./cmd/rggbench
	GOOS=darwin GOARCH=arm64 go build ./engine/host ./engine/pages

check-generated: ## check that the committed assembly is what the generator writes
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && cp -R go.mod go.sum kernels "$$fresh" && \
		go generate -C "$$fresh" ./kernels/... && diff -r kernels "$$fresh/kernels"

test-arm64: ## check under emulation that arm64 gives the same graphs
	command -v qemu-aarch64 >/dev/null || scripts/debian-packages.sh qemu-user
	GOARCH=arm64 go test -short -exec qemu-aarch64 ./kernels/... ./engine/model ./engine/graph
