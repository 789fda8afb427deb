#!/usr/bin/env bash
# Usage: one-node.sh COMMAND [ARGUMENT...]
# Runs a command against a private one-node Slurm on loopback, and then stops it.
# It needs Debian's slurmctld, slurmd, slurm-client and munge, and no other Slurm is touched.
set -euo pipefail
PATH=$PATH:/usr/sbin

# The daemons listen on the address of the host's name, or else on every address.
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }') || true
if [[ $address != 127.* ]]; then
	echo "the host's name must resolve to loopback; try: unshare --map-root-user --uts sh -c 'hostname localhost && make test-slurm'" >&2
	exit 1
fi

free_port() {
	local port=$1
	while grep -qs "$(printf ':%04X ' "$port")" /proc/net/tcp /proc/net/tcp6; do port=$((port + 1)); done
	echo "$port"
}
controller_port=$(free_port $((20000 + RANDOM % 10000)))
node_port=$(free_port $((controller_port + 1)))

root=$(mktemp -d)
chmod 711 "$root" # munged insists that its socket can be reached
export SLURM_CONF=$root/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=rggbench
SlurmctldHost=$(hostname -s)($address)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
# A requeued job waits for its credential to expire.
AuthInfo=socket=$root/munge.socket,cred_expire=5
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool
SlurmctldPidFile=$root/slurmctld.pid
SlurmdPidFile=$root/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1024
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=$address CPUs=4 RealMemory=16384
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE
EOF
mkdir "$root/state" "$root/spool"

# await COMMAND... fails unless the command succeeds within 20 seconds.
await() {
	for _ in {1..100}; do
		if "$@"; then return; fi
		sleep 0.2
	done
	return 1
}
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }

daemons=()
stop() {
	local status=$? daemon
	if ((${#daemons[@]} == 3)) && scancel --partition=main 2>/dev/null; then
		await queue_is_empty || true
	fi
	for daemon in "${daemons[@]}"; do kill "$daemon" 2>/dev/null && wait "$daemon" || true; done
	((status == 0)) || tail -n 15 "$root"/*.log >&2
	rm -rf "$root"
}
trap stop EXIT
start() {
	"$@" &>"$root/$1.log" &
	daemons=("$!" "${daemons[@]}")
}

mungekey --create --keyfile="$root/munge.key"
start munged --foreground --socket="$root/munge.socket" --key-file="$root/munge.key" \
	--pid-file="$root/munge.pid" --seed-file="$root/munge.seed"
await test -S "$root/munge.socket"
start slurmctld -D
start slurmd -D -N localhost
if ! await node_is_idle; then
	echo "Slurm did not start" >&2
	exit 1
fi
"$@"
