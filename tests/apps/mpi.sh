#!/usr/bin/env bash
# gmine-mpi against one process. The argument is the device, cpu or cuda.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"
device=${1:?}

# Open MPI's switches for containers and small machines, and for keeping its own remarks out of the output.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_orte_execute_quiet=1 OMPI_MCA_odls_base_sigkill_timeout=0
# MPI keeps memory to the end.
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0

needs gmine-mpi
needs mpirun
needs_device "$device"

# launch MPIRUN_ARGUMENT...: a hang becomes a failure.
launch() {
    timeout 120 mpirun "$@"
}

# as_one_process "RANKS..." ARGUMENT...
as_one_process() {
    local ranks
    gmine "${@:2}" --device cpu --quiet >expected
    for ranks in $1; do
        exits 0 launch -n "$ranks" gmine-mpi "${@:2}" --device "$device" --stats
        cmp expected out || fail "$ranks ranks differ from one process in: ${*:2}"
        holds err "device: $device"
        equals "$(grep -c ' rows: ' err)" 1
    done
}

# in_folders STATUS ARGUMENT...: rank 0 runs here, and rank 1 in the folder `other`, as on another machine.
in_folders() {
    exits "$1" launch -n 1 gmine-mpi "${@:2}" --device "$device" : -n 1 -wdir "$PWD/other" gmine-mpi "${@:2}" --device "$device"
    equals "$(cat out)" ""
}

test_results_equal_one_process() {
    graphgen social 10 >social.el
    as_one_process "1 2 3 7" count-patterns social.el --size 3-5
    as_one_process "1 2 3 7" count-cliques social.el --size all
    as_one_process "2 7" count-patterns social.el
    as_one_process "3 7" match social.el --pattern house --set strategy=plan
    as_one_process "2 7" match karate.el --pattern '0-1-2-3-4-5-6-7-8-0,0!-4' --anchor 0=1
    as_one_process "2 7" orbits social.el --size 5
    as_one_process "3 7" motifs karate.el --size 4 --samples 10
    as_one_process "3" count-cliques social.el --size 6
    as_one_process "2" count-patterns karate.el --size 6 --set strategy=plan
    as_one_process "7" count-patterns "$source_folder/datasets/karate_clubs.lg" --labels --directed
    as_one_process "3" count-patterns social.el --size 4-5 --directed
    as_one_process "2" orbits karate.el --directed
    as_one_process "3" count-cliques social.el --size all --maximal --per vertex
    as_one_process "2" match social.el --pattern house --per vertex
    as_one_process "3" match karate.el --pattern 6-cycle --per edge
    awk '{ print $1 % 40, $2 % 40, NR * 7 % 500 }' social.el | sed 3000q >events.txt
    as_one_process "2 7" temporal events.txt --time 3 --within 30
    as_one_process "3" temporal events.txt --time 3 --within 30 --ties rows --per vertex
    as_one_process "3" temporal events.txt --time 3 --within 30 --pattern 4-cycle --per vertex
    local molecules=$source_folder/datasets/amino_acids.lg
    as_one_process "3" count-patterns "$molecules" --size 3-6 --per graph
    as_one_process "2" count-patterns "$molecules" --labels --per graph
    as_one_process "2" match "$molecules" --pattern 5-cycle --per graph
}

test_ranks_on_one_machine_divide_it() {
    unset OMP_NUM_THREADS
    local job=(gmine-mpi count-patterns karate.el --device "$device") half=$(($(nproc) / 2))
    exits 0 launch -n 2 "${job[@]}"
    holds err "2 ranks share cores; threads is $((half ? half : 1)) for each"
    [[ $device == cpu ]] || (($(gmine devices | wc -l) > 2)) || holds err "2 ranks share cuda:0"
    exits 0 launch -n 2 "${job[@]}" --threads 2 --set memory.device_budget=1GiB
    lacks err "ranks share"
}

mocked=(env "LD_PRELOAD=$GMINE_BUILD/tests/apps/libmock_cluster.so")

test_ranks_divide_their_cpu_quota() {
    unset OMP_NUM_THREADS
    mkdir -p mock/proc/self groups/job/task
    echo 0::/job/task >mock/proc/self/cgroup
    echo "30 22 0:26 / $PWD/groups rw - cgroup2 cgroup2 rw" >mock/proc/self/mountinfo
    echo 100000 100000 >groups/job/cpu.max
    (($(nproc) > 1)) || exit "$skipped_status"
    exits 0 launch -n 2 "${mocked[@]}" gmine-mpi count-patterns karate.el --device cpu
    holds err "2 ranks share a CPU quota; threads is 1 for each"
    echo 1000 >groups/job/memory.max
    exits 3 launch -n 2 "${mocked[@]}" gmine-mpi count-patterns karate.el --device cpu
    holds err "memory.host_budget allows 900"
}

test_an_mpi_without_threads_is_refused() {
    local job=(gmine-mpi count-patterns karate.el)
    exits 3 launch -n 1 "${job[@]}" : -n 1 "${mocked[@]}" NO_THREADS=1 "${job[@]}"
    equals "$(grep -c 'gmine: this MPI allows no threads' err)" 1
    equals "$(cat out)" ""
}

test_only_rank_0_writes_files() {
    mkdir other
    cp karate.el other
    in_folders 0 count-patterns karate.el --output counts.tsv --plot counts.svg
    holds counts.tsv $'4-clique\t0-1,0-2,0-3,1-2,1-3,2-3\t11'
    holds counts.svg "<svg"
    equals "$(ls -A other)" karate.el
}

test_a_job_that_does_not_divide_says_so_and_runs_once() {
    exits 0 launch -n 3 gmine-mpi match karate.el --pattern triangle --list --device "$device"
    holds err "match --list does not divide its work"
    equals "$(wc -l <out)" 46
    exits 0 launch -n 3 gmine-mpi info - <karate.el
    holds err "info does not divide its work"
    equals "$(cut -f 1,2 out | xargs)" "vertices edges 34 78"
    exits 0 launch -n 2 gmine-mpi convert karate.el karate.gmg
    holds err "convert does not divide its work"
    # One rank may have the text and another the stored graph.
    exits 0 launch -n 1 gmine-mpi orbits karate.gmg --device "$device" : -n 1 gmine-mpi orbits karate.el --device cpu
    equals "$(cat out)" "$(gmine orbits karate.el --quiet)"
    exits 0 launch -n 2 gmine-mpi --version
    equals "$(cat out)" "$(gmine --version)"
}

test_a_failure_on_one_rank_ends_all() {
    mkdir other
    in_folders 2 count-patterns karate.el --output counts.tsv
    holds err "gmine: rank 1: cannot read karate.el"
    equals "$(find . -name 'counts.tsv' -o -name '.gmine-*')" ""

    head -n -1 karate.el >other/karate.el
    in_folders 2 count-patterns karate.el
    holds err "gmine: rank 1 does not have the same graph as rank 0"

    cp karate.el other
    printf '0 1\n1 2\n' >pattern.el
    printf '0 1\n1 2\n2 0\n' >other/pattern.el
    in_folders 2 match karate.el --pattern pattern.el
    holds err "gmine: rank 1 does not have the same pattern as rank 0"

    echo "threads: 1" >settings.yaml
    in_folders 2 orbits karate.el --config settings.yaml
    holds err "gmine: rank 1: cannot read settings.yaml"
}

test_running_out_of_memory_in_a_job_ends_all() {
    graphgen social 12 >social.el
    local job=(gmine-mpi orbits social.el --size 5)
    exits 3 launch -n 2 "${job[@]}" --device "$device" : -n 1 "${job[@]}" --device cpu --set memory.host_budget=8MiB
    holds err "gmine: rank 2: out of host memory"
    equals "$(cat out)" ""
}

test_a_wrong_request_is_refused_once() {
    refuses "not standard input" launch -n 3 gmine-mpi count-patterns - <karate.el
    refuses "pattern sizes" launch -n 3 gmine-mpi count-patterns karate.el --size 9
    equals "$(grep -c '^gmine: ' err)" 1
    refuses "cannot write to" launch -n 3 gmine-mpi count-patterns karate.el --output missing/counts.tsv
}

run_tests
