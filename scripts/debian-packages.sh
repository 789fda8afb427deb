#!/usr/bin/env bash
# Usage: debian-packages.sh PACKAGE...
# Installs those that are missing. Fails without apt, or without root or a sudo that needs no password.
set -euo pipefail

missing=()
for package; do
	[[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo -n "${as_root[@]}")
if ! "${as_root[@]}" apt-get --version &>/dev/null; then
	echo "cannot install Debian's ${missing[*]}: that needs apt and root" >&2
	exit 1
fi
echo "installing Debian's ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
