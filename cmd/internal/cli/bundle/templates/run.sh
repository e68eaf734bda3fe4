#!/bin/sh
# Written by blockfit. Rebuilds every result from the files in data/, and checks it against the tables in results/.
# It needs only blockfit, on the PATH or named by $BLOCKFIT. The exit status is 0 if all results agree.
set -eu
program=${BLOCKFIT:-blockfit}
case $program in /*) ;; */*) program=$PWD/$program ;; esac
cd -- "$(dirname -- "$0")"

# Each time it makes a new workspace in this folder.
workspace=blockfit.db
n=1
while [ -e "$workspace" ]; do
	n=$((n + 1))
	workspace=blockfit-$n.db
done
blockfit() { command "$program" "$@" --workspace "$workspace" --quiet; }
quietly() { "$@" >/dev/null; }

differing=0
check() { blockfit bundle --check "$1" "run:$2" || differing=$((differing + 1)); }

quietly blockfit init
echo "the new workspace, $workspace, records your login, machine and folder; delete it before you share this folder" >&2
{{.Script}}

if [ "$differing" -gt 0 ]; then
	echo "$differing of {{len .Results}} results differ; README.md names the version and machine that made them" >&2
	exit 3
fi
echo "every result ({{len .Results}}) is rebuilt in $workspace, and agrees with the bundle"
