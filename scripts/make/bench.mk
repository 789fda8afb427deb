.PHONY: bench-peers profile

ROWS ?= ^(target|graspologic|files)/
REPEATS ?= 5
GRAPHS ?=

# graspologic imports the package future through hyppo, which does not declare it.
bench-peers: openblas build ## time rggbench beside NumPy, SciPy and graspologic; ROWS, REPEATS and GRAPHS choose the work
	scripts/conda-env.sh $(TOOLS)/peer python numpy scipy pandas threadpoolctl
	scripts/conda-env.sh $(TOOLS)/graspologic graspologic future
	go build -o bin/peers ./bench/peers
	bin/peers -tools $(TOOLS) -rows '$(value ROWS)' -repeats $(REPEATS) $(GRAPHS)

profile: build ## write CPU profiles of the degree pass, Krylov and LAPACK to profiles/, and list their phases
	$(call profile,degrees,degrees --n 200000 --link logistic:-5)
	$(call profile,krylov,run --n 100000 --link logistic:-5)
	$(call profile,dsyevr,run --n 4000 --solver dsyevr)

define profile
bin/rggbench $(2) --quiet --profile cpu --profile-dir profiles/$(1) >/dev/null
@go tool pprof -tags profiles/$(1)/cpu.pprof
endef
