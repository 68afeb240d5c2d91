# tests/fuzz/run.sh sets GMINE_FUZZ. Without it the targets are listed, for the linter, but not built.
if(NOT GMINE_FUZZ)
    set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_custom_target(fuzzers)

# gmine_fuzzer(NAME SOURCES...): one libFuzzer program, fuzz_NAME.
function(gmine_fuzzer name)
    add_executable(fuzz_${name} ${ARGN})
    target_link_libraries(fuzz_${name} PRIVATE gmine_internals)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
endfunction()

set(readers auto)
if(GMINE_FUZZ)
    list(APPEND readers edges mtx lg dimacs metis graphml gexf gml pajek graph6 labels vertices table arrays)
endif()
foreach(reader ${readers})
    gmine_fuzzer(${reader} fuzz_readers.c)
    target_compile_definitions(fuzz_${reader} PRIVATE FUZZED_READER="${reader}")
endforeach()

foreach(name IN ITEMS patterns settings stored)
    gmine_fuzzer(${name} fuzz_${name}.c)
endforeach()
