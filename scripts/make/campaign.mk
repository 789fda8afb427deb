.PHONY: bench-campaign

CASES ?= sweep store quick full

bench-campaign: openblas build ## time sweep beside NumPy and SciPy, and resume, report and reproduce; CASES chooses among them
	scripts/conda-env.sh $(TOOLS)/peer python numpy scipy pandas threadpoolctl
	$(TOOLS)/peer/bin/python bench/campaign/campaign.py bin/rggbench --cases $(CASES)
