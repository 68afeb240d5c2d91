#!/usr/bin/env bash
# The build's check of includes must pass what a layer may use, and name anything else.
set -euo pipefail
script=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../cmake/CheckIncludes.cmake
file=$(mktemp)
trap 'rm -f "$file"' EXIT

check() {
    printf '#include "%s"\n' "$1" >"$file"
    "${CMAKE:-cmake}" '-DLAYERS=low;low/cuda;high' -DVISIBLE=low "-DFILES=$file" -P "$script" 2>&1 | tr -s '\n ' ' '
}

# refused HEADER MESSAGE
refused() {
    local message
    if message=$(check "$1") || [[ $message != *"$2"* ]]; then
        echo "$1 should be refused with: $2; got: $message"
        exit 1
    fi
}

check low/a.h
check low/part/a.h
check gmine/gmine.h
refused high/a.h "does not use high"
refused low/cuda/a.cuh "does not use low/cuda"
refused a.h "spelled with its folder"
