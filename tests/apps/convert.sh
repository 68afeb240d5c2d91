#!/usr/bin/env bash
# gmine convert, and .gmg files in place of text.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

# agree TEXT STORED COMMAND...
agree() {
    exits 0 gmine "${@:3}" "$1"
    sort out >from-text
    exits 0 gmine "${@:3}" "$2"
    (($(wc -l <out) > 1)) || fail "no rows from ${*:3}"
    sort out | cmp - from-text
}

test_every_job_gives_what_the_text_gives() {
    cp "$source_folder"/datasets/{karate_clubs.lg,florentine_families.csv} .
    for text in karate.el karate_clubs.lg florentine_families.csv; do
        exits 0 gmine convert "$text" graph.gmg --directed
        equals "$(cat out)" ""
        for job in info "info --directed" "count-patterns --size 3-6" "count-patterns --directed" \
            "count-cliques --size all" "match --pattern triangle --list" "orbits --size 5" "orbits --edges" \
            "motifs --directed --samples 5"; do
            # shellcheck disable=SC2086
            agree "$text" graph.gmg $job
        done
    done
    exits 0 gmine convert karate_clubs.lg graph.gmg
    agree karate_clubs.lg graph.gmg count-patterns --labels
    agree karate_clubs.lg graph.gmg frequent --min-support 5
}

test_pipes_and_gzip() {
    graphgen social 15 >large.el
    exits 0 gmine convert large.el large.gmg --threads 3 --stats
    holds err seconds.load
    gmine convert - - --quiet --threads 1 <large.el | cmp - large.gmg
    gzip -1 <large.gmg | gmine convert - again.gmg --quiet
    cmp again.gmg large.gmg
    head -c -1 large.gmg | refuses "standard input: the .gmg file is truncated" gmine info -
    cat large.gmg large.gmg | refuses "more bytes follow" gmine info -
}

test_wrong_requests() {
    refuses "needs a file to write" gmine convert karate.el
    refuses "must end in .gmg" gmine convert karate.el karate.mtx
    refuses "unexpected argument 'b.gmg'" gmine convert karate.el a.gmg b.gmg
    refuses "writes one file" gmine convert karate.el a.gmg --output b.gmg
    refuses "No such file" gmine convert karate.el absent/a.gmg
    mkdir folder.gmg
    refuses "Is a directory" gmine convert karate.el folder.gmg
    refuses "is a directory" gmine info folder.gmg
    exits 0 gmine convert karate.el a.gmg
    refuses "would overwrite the graph" gmine convert a.gmg a.gmg
    refuses "convert the graph again with --directed" gmine count-patterns a.gmg --directed
}

test_a_failure_keeps_the_old_file() {
    mkdir results
    echo old >results/kept.gmg
    exits 2 gmine convert absent.el results/kept.gmg
    (ulimit -f 1 && gmine convert karate.el results/kept.gmg || echo "status $?") 2>&1 | cat >limited
    holds limited "File too large"
    holds limited "status 3"
    equals "$(ls -A results) $(cat results/kept.gmg)" "kept.gmg old"
}

test_a_full_disk_and_a_closed_pipe() {
    exits 3 bash -c 'gmine convert karate.el - >/dev/full'
    holds err "No space left"
    exec 3> >(true)
    wait $!
    exits 3 bash -c 'gmine convert karate.el - >&3'
    holds err "the pipe was closed"
}

run_tests
