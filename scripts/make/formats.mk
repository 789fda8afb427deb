.PHONY: formats-tools bench-formats check-formats fuzz

FORMATS := $(TOOLS)/formats
FORMAT_ROWS ?=
FORMAT_EDGES ?= 1e7
FUZZTIME ?= 1m

formats-tools:
	@scripts/conda-env.sh $(FORMATS) python=3.11 numpy scipy pandas pyarrow python-igraph networkx networkit

bench-formats: formats-tools build ## time the readers and writers beside their peers; FORMAT_ROWS and FORMAT_EDGES choose the work
	$(FORMATS)/bin/python bench/formats/speed.py bin/rggbench $(TOOLS)/format-inputs \
		--rows '$(value FORMAT_ROWS)' --edges $(FORMAT_EDGES) --repeats $(REPEATS)

check-formats: formats-tools build ## exchange files with NumPy, SciPy, pandas, igraph, NetworkX and NetworKit
	$(FORMATS)/bin/python bench/formats/interchange.py bin/rggbench

fuzz: ## fuzz each parser of files for FUZZTIME
	for target in $$(go test -list '^Fuzz' ./engine/graphio | grep '^Fuzz'); do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s ./engine/graphio || exit; \
	done
