.PHONY: bench-peers

ROWS ?= ^(target|graspologic|files)/
REPEATS ?= 5
GRAPHS ?=

# graspologic imports the package future through hyppo, which does not declare it.
bench-peers: openblas build ## time rggbench beside NumPy, SciPy and graspologic; ROWS, REPEATS and GRAPHS choose the work
	scripts/conda-env.sh $(TOOLS)/peer python numpy scipy pandas
	scripts/conda-env.sh $(TOOLS)/graspologic graspologic future
	go build -o bin/peers ./bench/peers
	bin/peers -tools $(TOOLS) -rows '$(value ROWS)' -repeats $(REPEATS) $(GRAPHS)
