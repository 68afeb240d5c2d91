#!/usr/bin/env bash
# Where the command's output goes: files, devices, pipes and terminals; and what stopping it leaves.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

triangles=$'triangle\t0-1,0-2,1-2\t45'

count() {
    gmine count-patterns karate.el "$@"
}

test_a_new_file() {
    mkdir results
    umask 027
    exits 0 count --output results/new
    equals "$(cat out)" ""
    holds results/new "$triangles"
    equals "$(ls -A results) $(stat -c %a results/new)" "new 640"
}

test_notes_stay_out_of_the_file_when_standard_error_is_closed() {
    count --output result 2>&-
    holds result "$triangles"
    lacks result "78 rows"
}

test_a_replaced_file_keeps_its_permissions() {
    echo old >result
    chmod 604 result
    exits 0 count --output result
    lacks result old
    equals "$(stat -c %a result)" 604
}

test_a_failure_leaves_no_partial_file() {
    mkdir results
    echo old >results/kept
    exits 2 gmine info absent.el --output results/new
    exits 2 gmine info absent.el --output results/kept
    (ulimit -f 0 && count --output results/kept || echo "status $?") 2>&1 | cat >limited
    holds limited "File too large"
    holds limited "status 3"
    equals "$(ls -A results) $(cat results/kept)" "kept old"
}

test_links_are_followed() {
    mkdir folder
    ln -s second folder/first
    ln -s ../target folder/second
    exits 0 count --output folder/first
    holds target "$triangles"
    exits 0 count --output folder/first --size 2
    lacks target "$triangles"
    test -L folder/first -a -L folder/second
    ln -s loop loop
    refuses "symbolic links" count --output loop
}

test_descriptors_and_pipes_are_written_in_place() {
    echo before >log
    count --quiet --output /dev/stdout >>log
    holds log before
    holds log "$triangles"
    count --quiet --output /dev/fd/3 3>&1 >/dev/null | cat >piped
    holds piped "$triangles"
    mkfifo pipe
    timeout 20 cat pipe >received &
    exits 0 count --output pipe
    wait
    holds received "$triangles"
    test -p pipe
}

test_wrong_destinations() {
    refuses "Is a directory" count --output .
    refuses "No such file" count --output ""
    refuses "would overwrite the graph" count --output ./karate.el
    holds karate.el "0 1"
}

test_a_full_disk() {
    exits 3 bash -c 'gmine count-patterns karate.el >/dev/full'
    holds err "No space left"
    exits 3 bash -c 'gmine config >/dev/full'
    exits 3 bash -c 'gmine --help >/dev/full'
}

test_a_closed_pipe() {
    exec 3> >(true)
    wait $!
    exits 3 bash -c 'gmine count-patterns karate.el >&3'
    holds err "the pipe was closed"
}

# stopped_by SIGNAL STATUS: the signal comes while gmine waits for more input.
stopped_by() {
    local status=0
    mkdir results
    mkfifo slow
    gmine count-patterns slow --output results/counts 2>err &
    exec 3>slow
    kill "-$1" $!
    wait $! || status=$?
    equals "$status" "$2"
    equals "$(ls -A results)" ""
}

test_ctrl_c() {
    stopped_by INT 130
    holds err interrupted
}

test_termination() {
    stopped_by TERM 143
}

on_terminal() {
    needs script
    SHELL=$BASH exits 0 script --quiet --return --command "$1" /dev/null
}

test_a_terminal_gets_an_aligned_table() {
    on_terminal "gmine count-patterns karate.el --size 3"
    holds out "Counts of induced subgraphs in a graph of 34 vertices and 78 edges"
    holds out "   3  triangle  0-1,0-2,1-2     45"
    lacks out %
}

test_progress_appears_on_a_terminal_after_a_second() {
    local slowly="(sleep 2; cat karate.el) | gmine count-patterns -"
    on_terminal "$slowly"
    holds out %
    holds out $' \rCounts of induced'
    on_terminal "$slowly --quiet"
    lacks out %
    exits 0 bash -c "$slowly"
    lacks err %
}

test_the_total_time_has_more_than_its_three_phases() {
    graphgen social 10 >graph.el
    awk 'BEGIN { for (v = 0; v < 1024; v++) print v, v % 20 }' >labels.txt
    exits 0 gmine count-patterns graph.el --labels --vertex-labels labels.txt --device cpu --stats
    # Each figure is rounded up to a microsecond, and making so many rows takes thousands.
    awk -F ': ' '/^seconds.(load|build|mine):/ { phases += $2 } /^seconds.total:/ { total = $2 }
        END { exit !(phases > 0 && total > phases + 0.00001 && total < 3600) }' err || fail "$(cat err)"
}

run_tests
