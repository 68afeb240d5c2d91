#!/usr/bin/env bash
# Runs every method's kernels on a small skewed graph under compute-sanitizer's memcheck and racecheck. A run fails
# on any report, on device memory that is not freed, and on a result that differs from the CPU's.
#
#   tests/sanitize_kernels.sh BUILD_FOLDER
set -euo pipefail
build=${1:?usage: $0 BUILD_FOLDER}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

graph=$scratch/graph.el
{
    "$build/graphgen" rmat 10 | awk 'NR <= 3000'
    # A biclique has roots that take a whole block, and yet few cliques.
    awk 'BEGIN { for (i = 0; i < 70 * 70; i++) print i % 70, 70 + int(i / 70) }'
} | awk '{ print $0, NR * 7 % 500 }' >"$graph"
seq 0 1023 | awk '{ print $1, $1 % 3 }' >"$scratch/labels"

jobs=(
    "count-patterns --size 3-4"
    "count-patterns --size 4 --directed"
    "count-patterns --size 4 --set strategy=expand"
    "count-patterns --size 5"
    "count-patterns --size 4 --labels --vertex-labels $scratch/labels"
    "count-cliques --size 4 --per vertex"
    "count-cliques --size all --maximal --per vertex"
    "count-cliques --size 4-5 --maximal --list"
    "count-cliques --size 3"
    "count-cliques --size 4-8"
    "count-cliques --size 4-8 --set tensor_cores=integers"
    "count-cliques --size all"
    "match --pattern house --set strategy=plan"
    "match --pattern 0-2,0-3,0-4,0-5,1-2,1-3,1-4,1-5"
    "match --pattern 6-cycle"
    "match --pattern triangle --list"
    "match --pattern 0-1-2-0,0-3,1-4,2-5-6,2-7,2-8 --pattern-labels 0,1,2,0,1,2,0,1,1 --vertex-labels $scratch/labels"
    "match --pattern 0-1-2,0!-2 --pattern-labels 0,1,2 --list --vertex-labels $scratch/labels"
    "match --pattern tailed-triangle --per edge --set strategy=plan"
    "orbits --size 3 --directed"
    "orbits --size 5"
    "count-patterns --size 6 --error 30%"
    "count-cliques --size 4 --error 30%"
    "match --pattern house --error 30%"
    "count-patterns --size 4 --memory-mode combined --set memory.device_share=0"
    "count-patterns --size 4 --directed --memory-mode combined --set memory.device_share=0"
    "count-cliques --size 3-6 --memory-mode combined --set memory.device_share=0"
    "orbits --size 4 --memory-mode combined --set memory.device_share=0"
    "orbits --size 5 --memory-mode combined --set memory.device_share=0"
    "count-patterns --size 5 --directed --memory-mode combined --set memory.device_share=0"
    "orbits --size 3 --directed --memory-mode combined --set memory.device_share=0"
    "motifs --size 3 --directed --samples 3"
    "motifs --size 3 --null edges --samples 3"
    "temporal --time 3 --within 20 --per vertex"
    "temporal --time 3 --within 20 --pattern 4-cycle --list"
    "frequent --min-support 10 --max-edges 2 --vertex-labels $scratch/labels"
)

# sanitize JOB TOOL [OPTION...]
sanitize() {
    local job output=$scratch/$BASHPID
    read -ra job <<<"$1"
    "$build/gmine" "${job[@]}" "$graph" --quiet --device cpu | sort >"$output.cpu"
    if compute-sanitizer --error-exitcode 1 --log-file "$output.log" --tool "${@:2}" \
        "$build/gmine" "${job[@]}" "$graph" --quiet --device cuda | sort | cmp -s - "$output.cpu"; then
        echo "$2 passed: $1"
    else
        echo "$2 FAILED: $1"
        head -n 40 "$output.log"
        return 1
    fi
}

failed=0
for tool in "memcheck --leak-check full" racecheck; do
    runs=()
    for job in "${jobs[@]}"; do
        # shellcheck disable=SC2086 # The tool comes with its options.
        sanitize "$job" $tool &
        runs+=($!)
    done
    for run in "${runs[@]}"; do
        wait "$run" || failed=1
    done
done
exit "$failed"
