#!/usr/bin/env bash
# Usage: one-node.sh test.sh RGGBENCH
# Runs a sweep as a job array on a Slurm with four free CPUs, interrupts each
# task in another way, resubmits, and compares the outcome with a local sweep.
set -euo pipefail

RGGBENCH=$(realpath "$1")
export RGGBENCH
PATH=$(realpath "$(dirname "$0")"):$PATH
work=$(mktemp -d)
trap '(($? == 0)) || tail -n 5 "$out"/logs/* >&2; rm -rf "$work"' EXIT
cd "$work"
out="$work/100% on slurm" # a name that sbatch and the shell could both misread

fail() {
	echo "FAIL: $*" >&2
	exit 1
}
await() {
	local deadline=$((SECONDS + 120))
	until "$@"; do
		((SECONDS < deadline)) || fail "timed out: $*"
		sleep 0.1
	done
}
has_results() { cat "$out"/runs/*-shard"$1"-*.jsonl 2>/dev/null | grep '"result"' >/dev/null; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
starts() { find "$out/runs" -name "*-shard$1-*" | wc -l; }
# columns FILE NAME... prints those columns of a results.csv.
columns() {
	awk -F, -v names="${*:2}" '
		NR == 1 { count = split(names, wanted, " "); for (k = 1; k <= NF; k++) at[$k] = k; next }
		{ for (k = 1; k <= count; k++) { if (!at[wanted[k]]) exit 1; printf "%s ", $at[wanted[k]] } print "" }' "$1"
}

cat >plan.toml <<'EOF'
n = [1000, 20000]
link = ["threshold:0.1", "logistic:-5"]
replicates = 60
EOF

echo "== a bad plan is not submitted"
echo 'replicate = 3' >bad.toml
if submit.sh bad.toml "$out" 4 || ! queue_is_empty; then fail "the bad plan was submitted"; fi

echo "== four shards: one is cancelled, one requeued, and one warned of its time limit"
array=$(submit.sh plan.toml "$out" 4 --cpus-per-task=1 --mem-per-cpu=1G | awk '$1 == "sweep" { print $2 }')
await has_results 1
scancel "${array}_1"
await has_results 2
scontrol requeue "${array}_2"
await has_results 3
scancel --batch --signal=USR1 "${array}_3"
await queue_is_empty

[[ "$(starts 0) $(starts 1) $(starts 2) $(starts 3)" == "1 1 2 2" ]] || fail "only shards 2 and 3 should have started twice: $(ls "$out/runs")"
resubmit=$(grep -oh 'submit.sh .*--array=1$' "$out"/logs/report-*.log) || fail "the report job did not name shard 1"
[[ $(columns "$out/results.csv" backend.threads | sort -u) == "1 " ]] || fail "the threads did not follow the allocation"

echo "== the report's command resubmits the cancelled shard: $resubmit"
(cd / && bash -c "$resubmit")
await queue_is_empty

echo "== a run past the allocation's memory is refused"
echo 'n = 30000
solver = "dsyevr"' >large.toml
submit.sh large.toml large 1 --mem=500M
await queue_is_empty
grep -q memory large/unfinished.csv || fail "the memory did not follow the allocation"

echo "== the same sweep, here and unbroken"
"$RGGBENCH" sweep plan.toml --out local
"$RGGBENCH" report local >/dev/null
graphs=(n link replicate seed edges max_degree isolated)
diff <(columns local/results.csv "${graphs[@]}") <(columns "$out/results.csv" "${graphs[@]}") || fail "the graphs differ"
estimates=(cluster.eigenvalues.0 cluster.eigenvalues.2 errors.gram.heic errors.gram.corrected)
paste <(columns local/results.csv "${estimates[@]}") <(columns "$out/results.csv" "${estimates[@]}") |
	awk 'NF != 8 { bad = 1 } { for (k = 1; k <= 4; k++) if (($k - $(k + 4))^2 > 1e-12) bad = 1 } END { exit bad || NR != 240 }' ||
	fail "the estimates differ"
echo "PASS: 240 runs, each once, as in the local sweep"
