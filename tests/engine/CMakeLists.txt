add_library(gmine_engine_support STATIC ../support/brute_force.c ../support/setups.c ../support/test_graph.c)
target_link_libraries(gmine_engine_support PUBLIC gmine_internals)
if(GMINE_HAS_CUDA)
    target_sources(gmine_engine_support PRIVATE ../support/cuda_probes.cu)
endif()

# One program, run once on each back end. The tests that need a GPU carry the label "gpu".
function(gmine_engine_test name)
    gmine_test(${name} test_${name}.c)
    target_link_libraries(test_${name} PRIVATE gmine_engine_support)
    add_test(NAME ${name}_on_gpu COMMAND test_${name} cuda)
    set_tests_properties(${name}_on_gpu PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS gpu)
endfunction()

gmine_test(patterns test_patterns.c)
target_link_libraries(test_patterns PRIVATE gmine_engine_support)
gmine_engine_test(build)
gmine_engine_test(faults)
gmine_engine_test(formulas)
