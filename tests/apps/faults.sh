#!/usr/bin/env bash
# Paths that cannot be read, and budgets that are too small.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

# each_reader_refuses PATH CAUSE [WRAPPER...]
each_reader_refuses() {
    refuses "cannot read $1: $2" "${@:3}" gmine info "$1"
    for flag in --vertex-labels --config --pattern; do
        refuses "cannot read $1: $2" "${@:3}" gmine match karate.el --pattern triangle "$flag" "$1"
    done
}

test_a_directory() {
    mkdir folder
    refuses "folder: is a directory, but no TUDataset folder" gmine info folder
    for flag in --vertex-labels --config --pattern; do
        refuses "cannot read folder: Is a directory" gmine match karate.el --pattern triangle "$flag" folder
    done
}

test_paths_without_permission() {
    local unprivileged=()
    cp karate.el secret.el
    mkdir closed
    chmod 0 secret.el closed
    # Root ignores permissions until it gives up the capabilities to.
    if [[ -r secret.el ]]; then
        needs setpriv
        unprivileged=(setpriv --bounding-set=-all --inh-caps=-all)
        "${unprivileged[@]}" test ! -r secret.el || skip "permissions have no effect here"
    fi
    each_reader_refuses secret.el "Permission denied" "${unprivileged[@]}"
    refuses "Permission denied" "${unprivileged[@]}" gmine convert karate.el closed/graph.gmg
    refuses "Permission denied" "${unprivileged[@]}" gmine info karate.el --output secret.el
    rmdir closed
}

peak() {
    sed -n 's/^peak_host_bytes: //p' err
}

# keeps_to_budgets JOB...: with less than it took, a job gives the same result within that, or is refused.
keeps_to_budgets() {
    local job=(gmine "$1" graph.gmg "${@:2}" --device cpu --threads 1 --stats) budget status=0
    exits 0 "${job[@]}"
    sort out >expected
    while budget=$(($(peak) * 7 / 8)); do
        "${job[@]}" --set memory.host_budget=$budget >out 2>err || { status=$? && break; }
        sort out | cmp - expected
        (($(peak) <= budget)) || fail "$* passed $budget bytes"
    done
    equals "$* $status" "$* 3"
    holds err "memory.host_budget"
    # The graph itself must have fitted, or the job was never tried.
    holds err "rows: 34 vertices"
}

test_every_job_keeps_to_the_host_budget() {
    exits 0 gmine convert "$source_folder/datasets/karate_clubs.lg" graph.gmg --directed
    keeps_to_budgets count-patterns --size 3-6
    keeps_to_budgets count-patterns --labels --directed
    keeps_to_budgets count-cliques --size all
    keeps_to_budgets match --pattern 6-cycle
    keeps_to_budgets match --pattern 7-cycle
    keeps_to_budgets count-patterns --size 5 --error 20%
    keeps_to_budgets match --pattern diamond --list
    keeps_to_budgets orbits --size 5 --edges
    keeps_to_budgets frequent --min-support 5
    keeps_to_budgets motifs --samples 5
    keeps_to_budgets null-graphs --samples 5
}

# with_stacks_of KIB ARGUMENT...: gmine with 200 threads, in 2 GB of address space.
with_stacks_of() (
    ulimit -v 2000000 -s "$1" && gmine "${@:2}" --device cpu --threads 200
)

test_refused_threads_change_no_result() {
    # AddressSanitizer needs more address space than that.
    (ulimit -v 2000000 -s 4000000 && gmine --version) >/dev/null 2>&1 || exit "$skipped_status"
    graphgen social 12 >social.el
    cp "$source_folder/datasets/amino_acids.lg" .
    local job words stack
    for job in "count-patterns social.el --size 4" "count-cliques social.el --per vertex" \
        "match karate.el --pattern 9-cycle" "frequent amino_acids.lg --min-support 5"; do
        read -ra words <<<"$job"
        gmine "${words[@]}" --device cpu --threads 1 --quiet >expected
        # Room for no thread, and for a few.
        for stack in 4000000 300000; do
            exits 0 with_stacks_of "$stack" "${words[@]}"
            cmp expected out || fail "$job differs"
            holds err "of 200 threads, since the system has no room"
        done
    done
}

run_tests
