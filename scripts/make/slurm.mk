.PHONY: test-slurm

test-slurm: build ## run a sweep on a private one-node Slurm, installing it if it is missing
	scripts/debian-packages.sh slurmctld slurmd slurm-client munge
	scripts/slurm/one-node.sh scripts/slurm/test.sh bin/rggbench
