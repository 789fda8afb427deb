# `make help` lists the targets. More are in scripts/make/.

PREFIX ?= $(HOME)/.local
TOOLS ?= .tools
ARGS ?= --n 50000 --link logistic:-5

# The property tests draw from this seed; 0 takes a fresh one.
export RAPID_SEED ?= 1

# Commands after these build on OpenBLAS: where it is found, or after installing it.
NATIVE := scripts/with-openblas.sh
OPENBLAS := scripts/with-openblas.sh --install

.PHONY: build run install dist openblas test generate clean help
.DEFAULT_GOAL := build

build: ## write bin/rggbench, on OpenBLAS where it is found
	$(NATIVE) go build -trimpath -o bin/rggbench ./cmd/rggbench

run: build ## sample a graph and recover its geometry; ARGS sets the flags
	bin/rggbench run $(ARGS)

install: build ## copy the command to PREFIX/bin (~/.local/bin)
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install bin/rggbench "$(DESTDIR)$(PREFIX)/bin/rggbench"

dist: ## write an archive for clusters to dist/: a static Linux binary with OpenBLAS inside
	scripts/dist.sh dist

openblas: ## install OpenBLAS: from Debian's packages or, without root, from conda-forge
	$(OPENBLAS)

test: ## test both dense backends, installing OpenBLAS if it is missing
	$(OPENBLAS) go test ./...
	go test ./...

generate: ## write the assembly kernels again
	go generate ./kernels/...

clean: ## remove what the other targets wrote here
	rm -rf bin dist profiles .tools

help: ## list the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1|/p' $(MAKEFILE_LIST) | awk -F '|' '{ printf "%-16s %s\n", $$1, $$2 }'

include $(wildcard scripts/make/*.mk)
