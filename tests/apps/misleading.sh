#!/usr/bin/env bash
# No output destroys a file, and none misleads without a word.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

test_output_overwrites_no_input() {
    seq 0 34 | awk '{ print $1, $1 % 2 }' >labels.txt
    echo 0-1,1-2 >pattern.txt
    echo "threads: 1" >config.yaml
    ln -s labels.txt link.txt
    cat karate.el labels.txt pattern.txt config.yaml >before
    refuses "--vertex-labels" gmine info karate.el --vertex-labels labels.txt --output link.txt
    refuses "--vertices" gmine info karate.el --vertices labels.txt --output ./labels.txt
    refuses "--pattern" gmine match karate.el --pattern pattern.txt --output pattern.txt
    refuses "--config" gmine config --config config.yaml --output config.yaml
    # shellcheck disable=SC2094 # That is the mistake under test.
    refuses "overwrite the graph" gmine info - --output karate.el <karate.el
    refuses "both name" gmine count-patterns karate.el --plot new.svg --output ./new.svg
    cat karate.el labels.txt pattern.txt config.yaml | cmp - before
    [[ ! -e new.svg ]] || fail "the plot was written"
}

test_a_name_that_promises_another_format_gets_a_warning() {
    exits 0 gmine info karate.el --output r.json --quiet
    holds err "--format json"
    holds r.json $'vertices\tedges'
    exits 0 gmine info karate.el --output r.tsv.gz --quiet
    holds err "writes no .gz"
    exits 0 gmine info karate.el --output r.json --format tsv --quiet
    equals "$(cat err)" ""
}

test_an_array_whose_rows_are_shifted_gets_a_warning() {
    printf '1 2\n2 4\n' >gap.el
    exits 0 gmine orbits gap.el --format npy --output gap.npy --quiet
    holds err "no row for id 3"
    seq 4 >vertices.txt
    exits 0 gmine orbits gap.el --vertices vertices.txt --format npy --output whole.npy --quiet
    equals "$(cat err)" ""
    holds whole.npy "(4, 15)"
    equals "$(gmine orbits gap.el --vertices vertices.txt --quiet | cut -f 1,2 | xargs)" "vertex o0 1 1 2 2 3 0 4 1"
    exits 0 gmine orbits karate.el --format npy --output karate.npy --quiet
    equals "$(cat err)" ""
}

test_frequent_says_when_it_leaves_larger_patterns_out() {
    seq 0 69 | awk '{ print $1, $1 + 1 }' >path.el
    seq 0 70 | sed 's/$/ a/' >labels
    exits 0 gmine frequent path.el --vertex-labels labels --min-support 1 --max-edges all --quiet
    holds err "at most 64 vertices"
    exits 0 gmine frequent path.el --vertex-labels labels --min-support 1 --max-edges 7
    holds err "more than 7 edges are left out"
    lacks err warning
    exits 0 gmine frequent path.el --vertex-labels labels --min-support 70 --max-edges all
    lacks err "left out"
}

test_bipartite_motifs_keep_the_sides() {
    awk 'BEGIN { for (i = 0; i < 12; i++) for (j = 0; j < 9; j++) if ((i * i + j * 5) % 7 < 3) print i, j }' >sides.el
    gmine convert sides.el sides.gmg --bipartite --quiet
    exits 0 gmine motifs sides.el --bipartite --size 3-4 --quiet
    equals "$(awk '$2 ~ /triangle|diamond|clique/ { print $5 }' out | xargs)" "0 0 0 0"
    [[ $(awk '$2 == "4-cycle" { print $6 }' out) != 0 ]] || fail "the samples do not differ"
    gmine motifs sides.gmg --size 3-4 --quiet | cmp - out
}

test_cells_that_tsv_cannot_protect_get_one_warning() {
    printf 'from,to\n"""a",=b\n=b,@c\n' >risky.csv
    for job in orbits "match --pattern 0-1 --list"; do
        # shellcheck disable=SC2086 # The job comes with its options.
        exits 0 gmine $job risky.csv --quiet
        equals "$(grep -c -- '--format csv' err)" 1
        holds out '"a'
        # shellcheck disable=SC2086
        exits 0 gmine $job risky.csv --quiet --format csv
        equals "$(cat err)" ""
    done
    exits 0 gmine orbits - --quiet <<<"-1 -2.5"
    equals "$(cat err)" ""
}

test_messages_hold_no_control_characters() {
    printf '1 2\n\xc2\x9b31m\n' >bad.el
    refuses '\x9B31m' gmine info bad.el
    refuses '?31m?' gmine info $'\xc2\x9b31m\x9b'
    refuses '?31m' gmine $'\xc2\x9b31m'
}

test_requests_stay_small() {
    exits 0 gmine count-cliques karate.el --size 3-4000000000 --set memory.host_budget=64MiB
    equals "$(xargs <out)" "size count 3 45 4 11 5 2"
    holds err "left out"
    equals "$(gmine count-cliques karate.el --size 5-7 --quiet | xargs)" "size count 5 2 6 0 7 0"
    yes 0-1 | head -c 20000000 | gzip >pattern.gz
    refuses "larger than the limit" gmine match karate.el --pattern pattern.gz
    printf '*Vertices 100000000\n*Edges\n1 2\n' >pattern.net
    refuses "too many" gmine match karate.el --pattern pattern.net
}

test_a_listing_says_which_vertex_is_which() {
    printf '1 2\n2 3\n' >path.el
    exits 0 gmine match path.el --pattern c-a,c-b --list
    holds err "0-2,1-2, where v0 is a, v1 is b, v2 is c"
    equals "$(tail -n 1 out | cut -f 3)" 2
    printf 'hub left\nhub right\n' >pattern.txt
    exits 0 gmine match path.el --pattern pattern.txt --list --format json
    holds out '"key": "v0 is \"hub\", v1 is \"left\", v2 is \"right\""'
}

# changes_input COMMAND...: runs the command once a long job has loaded its graph.
changes_input() {
    graphgen rmat 12 | gmine convert - graph.gmg --quiet
    : >err
    gmine count-patterns graph.gmg --size 7 --set strategy=expand --device cpu --output result.tsv 2>err &
    local job=$! status=0
    until grep -q "read .* rows" err; do sleep 0.05; done
    "$@"
    wait "$job" || status=$?
    equals "$status" 2
    holds err "the input file changed"
    equals "$(find . -name '*result*')" ""
}

test_writing_over_a_stored_graph_ends_the_job_with_the_cause() {
    gmine convert karate.el small.gmg --quiet
    changes_input cp small.gmg graph.gmg
    changes_input dd if=/dev/zero of=graph.gmg bs=4096 seek=40 count=8 conv=notrunc status=none
}

run_tests
