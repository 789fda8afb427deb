#!/usr/bin/env bash
# Usage: dist.sh DIR
# Writes DIR/rggbench-linux-ARCH.tar.gz: a static binary with OpenBLAS inside, the Slurm scripts and the manual.
# It links Debian's static libraries, and installs those that are missing. Run it from the root of the checkout.
set -euo pipefail

out=$1
name=rggbench-linux-$(go env GOARCH)
compiler=$(go env CC)
packages=(libopenblas-dev liblapacke-dev "libgfortran-$($compiler -dumpversion)-dev" libc6-dev)
scripts/debian-packages.sh "${packages[@]}"

stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
top=$stage/$name
mkdir -p "$top/slurm" "$top/licenses" "$out"

runtime=-lgfortran
[[ $(go env GOARCH) != amd64 ]] || runtime+=" -lquadmath"
# The symbol table stays, so that perf can name functions.
CGO_ENABLED=1 go build -trimpath -tags openblas,osusergo,netgo -ldflags "-w -extldflags '-static -ltmglib -lopenblas $runtime -lm'" \
	-o "$top/rggbench" ./cmd/rggbench
"$top/rggbench" info

cp -R ./*.md docs "$top"
cp scripts/perf.sh "$top"
cp scripts/slurm/submit.sh scripts/slurm/*.sbatch "$top/slurm"

# The binary holds other people's code, so their notices go with it.
for package in "${packages[@]}"; do
	cp "/usr/share/doc/$package/copyright" "$top/licenses/$package.txt" || echo "this system keeps no notice for $package" >&2
done
{
	echo "go $(go env GOROOT)"
	go list -tags openblas -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/rggbench | sort -u
} | while read -r module dir; do
	find "$dir" -maxdepth 1 -type f -iregex '.*/\(licen[cs]e\|copying\|notice\)[^/]*' -exec cat {} + >"$top/licenses/${module//\//_}.txt"
done

tar -czf "$out/$name.tar.gz" --owner=0 --group=0 -C "$stage" "$name"
echo "wrote $out/$name.tar.gz"
