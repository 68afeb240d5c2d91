#!/usr/bin/env bash
# The example programs, as the project's own build makes them.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"
examples=$GMINE_BUILD/apps/examples

test_cliques() {
    local k expected=(0 34 78 45 11 2 0)
    for k in 1 2 3 4 5 6; do
        exits 0 "$examples/cliques" karate.el $k
        equals "$(cat out)" "${expected[k]}"
    done
    exits 1 "$examples/cliques" karate.el 9
    holds err "at most 8"
}

test_a_cuda_filter() {
    if [[ ! -x $examples/close_ids ]] || ! gmine devices --quiet | grep -q cuda:0; then
        skip "there is no GPU, or this build has no CUDA"
    fi
    exits 0 "$examples/close_ids" karate.el 40
    equals "$(cat out)" "$(gmine count-patterns karate.el --size 4 --quiet)"

    # Of the ten 4-paths around this ring, the seven that do not cross the gap are close.
    printf '%s %s\n' 0 10 10 20 20 30 30 40 40 50 50 60 60 70 70 80 80 90 90 0 >ring.el
    exits 0 "$examples/close_ids" ring.el 30
    equals "$(tail -n +2 out)" $'4\t4-path\t0-1,0-2,1-3\t7'
}

test_the_shares_of_a_team_add_up() {
    exits 0 time_shares karate.el 4 3 threads=1
    equals "$(cut -f 1 out | head -n 5 | xargs)" "share all 0 1 2"
    holds out "slowest share"
    exits 0 time_shares karate.el census5 2 threads=1
    exits 0 time_shares karate.el house 4 threads=1
    exits 1 time_shares karate.el house 4 no-such-key=1
    holds err "no-such-key"
    refuses "usage" time_shares karate.el 4 0
}

run_tests
