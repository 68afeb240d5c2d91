#!/usr/bin/env bash
# Configuring with an nvcc that does not suit. CTest gives CMAKE, and NVCC if this build has one.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../apps/harness.sh"
unset CUDAARCHS CUDACXX

# mock_nvcc VERSION: puts one on PATH that knows architectures up to 90, and compiles nothing.
mock_nvcc() {
    cat >nvcc <<END
#!/bin/sh
case \$1 in
--version) echo "Cuda compilation tools, release $1, V$1.131" ;;
--list-gpu-arch) printf 'compute_%s\n' 70 75 80 90 ;;
*) echo "unsupported GNU version" >&2 && exit 1 ;;
esac
END
    chmod +x nvcc
    PATH=$PWD:$PATH
}

# configures STATUS TEXT [CMAKE_OPTION...]: CMake breaks its messages into lines, so they are joined again.
configures() {
    exits "$1" "$CMAKE" -S "$source_folder" -B build -DGMINE_TESTS=OFF "${@:3}"
    cat out err | tr -s '\n ' ' ' >messages
    holds messages "$2"
}

test_an_unsuitable_nvcc_gives_a_cpu_build_and_the_reason() {
    mock_nvcc 12.4
    CUDAARCHS=120-real configures 0 "CPU only, since nvcc 12.4 is too old for architecture 120"
    holds build/compile_commands.json GMINE_HAS_CUDA=0
    configures 0 "CPU only, since nvcc 12.4 is too old for architecture 100" -DCMAKE_CUDA_ARCHITECTURES=100
    configures 0 "CPU only, since architecture 70 is older than 75" -DCMAKE_CUDA_ARCHITECTURES=70
    configures 0 "cannot build a program here: unsupported GNU version" -DCMAKE_CUDA_ARCHITECTURES=90
    mock_nvcc 11.5
    configures 0 "CPU only, since nvcc is 11.5, and gmine needs 12.4 or later"
    configures 1 "GMINE_REQUIRE_CUDA is on, but nvcc is 11.5" -DGMINE_REQUIRE_CUDA=ON
}

test_the_architectures_that_nvcc_knows_are_still_built() {
    needs "${NVCC:-nvcc}"
    CUDACXX=${NVCC:-nvcc} configures 0 "is too old for architecture 990" "-DCMAKE_CUDA_ARCHITECTURES=80-real;990"
    holds messages "(80-real)"
    configures 0 "(75-real;80-real;90" -DCMAKE_CUDA_ARCHITECTURES=
}

run_tests
