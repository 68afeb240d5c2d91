# shellcheck shell=bash
# Runs each test_* function of the script that sources this, in an empty folder of its own.
# CTest gives GMINE_BUILD, the build folder.
set -u
export LC_ALL=C
source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PATH=${GMINE_BUILD:?}:$PATH
skipped_status=77

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*" >&2
    exit $skipped_status
}

# needs PROGRAM: skips the test if it is not installed.
needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# needs_device cpu|cuda
needs_device() {
    if [[ $1 == cuda ]] && ! gmine devices --quiet | grep -q cuda:0; then
        skip "there is no GPU"
    fi
}

# exits STATUS COMMAND...: runs the command, and leaves what it printed in the files `out` and `err`.
exits() {
    local expected=$1 actual=0
    shift
    "$@" >out 2>err || actual=$?
    ((actual == expected)) || fail "\`$*\` exited with $actual, not $expected: $(cat out err)"
}

# holds FILE TEXT
holds() {
    grep -qF -- "$2" "$1" || fail "expected '$2' in $1: $(cat "$1")"
}

# lacks FILE TEXT
lacks() {
    [[ -f $1 ]] || fail "there is no file $1"
    ! grep -qF -- "$2" "$1" || fail "did not expect '$2' in $1: $(cat "$1")"
}

# equals ACTUAL EXPECTED
equals() {
    [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"
}

# refuses TEXT COMMAND...: bad usage, explained, with no result.
refuses() {
    exits 2 "${@:2}"
    holds err "$1"
    equals "$(cat out)" ""
}

run_tests() {
    local name passed=0 failed=0 skipped=0 scratch
    scratch=$(mktemp -d)
    for name in $(compgen -A function test_); do
        mkdir "$scratch/$name"
        (
            set -e
            cd "$scratch/$name"
            cp "$source_folder/datasets/karate.el" .
            "$name"
        ) </dev/null
        case $? in
        0) echo "ok      $name" && ((++passed)) ;;
        "$skipped_status") echo "SKIPPED $name" && ((++skipped)) ;;
        *) echo "FAILED  $name" && ((++failed)) ;;
        esac
    done
    rm -rf "$scratch"
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0)) || exit 1
    ((passed > 0)) || exit $skipped_status
}
