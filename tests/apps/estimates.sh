#!/usr/bin/env bash
# --error, and how its estimates are shown.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

test_every_output_says_that_it_has_estimates() {
    exits 0 gmine count-patterns karate.el --error 5% --format table --plot chart.svg
    holds out "Estimated counts of induced subgraphs"
    holds chart.svg "Estimated counts"
    exits 0 gmine count-cliques karate.el --error 0.05 --confidence 95% --seed 7 --format json
    equals "$(jq -c '[.estimate, .run.strategy, .run.error_met, (.rows[0] | keys_unsorted)]' out)" \
        '[{"error":0.05,"confidence":0.95,"seed":"7"},"sample","yes",["size","count","low","high"]]'
    exits 0 gmine match karate.el --pattern house --error 5%
    equals "$(head -n 1 out | xargs)" "pattern count low high"
}

test_the_seed_alone_decides_the_table() {
    local job
    graphgen social 10 >graph.el
    for job in "count-patterns --size 5" "count-cliques --size 3" "match --pattern 6-cycle"; do
        read -ra job <<<"$job graph.el --error 10% --quiet"
        equals "$(gmine "${job[@]}" --threads 1)" "$(gmine "${job[@]}" --threads 3 --seed 1)"
        [[ $(gmine "${job[@]}") != "$(gmine "${job[@]}" --seed 2)" ]] || fail "${job[*]} ignores its seed"
    done
}

test_only_a_proof_gives_a_high_of_0() {
    # A long ring has no short cycle, but its degrees cannot tell. It has no star either, and that they can.
    awk 'BEGIN { for (v = 0; v < 50; v++) print v, (v + 1) % 50 }' >ring.el
    exits 0 gmine count-patterns ring.el --size 4 --error 5%
    equals "$(grep -E '4-star|4-cycle' out | cut -f 2,4- | xargs)" "4-star 0 0 0 4-cycle 0 0 1"
    exits 0 gmine match ring.el --pattern 6-cycle --error 5% --stats
    equals "$(tail -n 1 out | cut -f 2- | xargs)" "0 0 1"
    holds err "too little to meet --error"
    holds err "error_met: no"
    exits 0 gmine match ring.el --pattern 4-star --error 5%
    equals "$(tail -n 1 out | cut -f 2- | xargs)" "0 0 0"
}

test_patterns_without_a_row_get_a_bound() {
    exits 0 gmine count-patterns karate.el --size 5 --directed --error 20%
    holds err "a pattern with no row was not seen"
}

test_graphs_with_nothing_to_sample() {
    printf '0 0\n' >loop.el
    exits 0 gmine count-patterns loop.el --size 2-3 --error 5%
    equals "$(tail -n +2 out | cut -f 4- | sort -u | xargs)" "0 0 0"
    exits 0 gmine count-cliques karate.el --size 40-41 --error 5%
    equals "$(xargs <out)" "size count low high 40 0 0 0 41 0 0 0"
    exits 0 gmine count-cliques loop.el --size all --error 5%
    equals "$(xargs <out)" "size count low high 3 0 0 0"
    exits 0 gmine match loop.el --pattern house --error 5%
    equals "$(tail -n 1 out | cut -f 2- | xargs)" "0 0 0"
}

test_what_does_not_go_with_error_is_refused() {
    local value
    for value in 5 0 0% 100% -1% five 5%% 0,05; do
        refuses "is not a share between 0 and 1" gmine count-patterns karate.el --error "$value"
    done
    refuses "--seed applies only with --error" gmine count-patterns karate.el --seed 3
    refuses "--confidence applies only with --error" gmine count-cliques karate.el --confidence 0.9
    refuses "--error and --non-induced" gmine count-patterns karate.el --error 5% --non-induced
    refuses "--error and --maximal" gmine count-cliques karate.el --error 5% --maximal
    refuses "--error and --list" gmine match karate.el --pattern house --error 5% --list
    refuses "--error and --per" gmine match karate.el --pattern house --error 5% --per vertex
    refuses "--error and strategy plan" gmine count-patterns karate.el --error 5% --set strategy=plan
    refuses "--error estimates size 8" gmine count-patterns karate.el --size 8
    refuses "from 2 to 8" gmine count-patterns karate.el --size 9 --error 5%
}

run_tests
