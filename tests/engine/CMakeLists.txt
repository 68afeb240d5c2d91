file(GLOB support CONFIGURE_DEPENDS ../support/*.c)
add_library(gmine_engine_support STATIC ${support})
target_link_libraries(gmine_engine_support PUBLIC gmine_internals PRIVATE OpenMP::OpenMP_C)
if(GMINE_SANITIZE)
    # They would take most of the time, and a fault in them shows as a different count.
    set_source_files_properties(../support/brute_force.c ../support/query_brute_force.c
        PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
if(GMINE_HAS_CUDA)
    target_sources(gmine_engine_support PRIVATE ../support/cuda_probes.cpp)
endif()

# A program runs once on each back end, unless it uses neither.
set(without_back_end forecast host_limits hot_pages orbit_pictures patterns query_symmetry thread_pool)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS test_*.c)
foreach(program IN LISTS programs)
    string(REGEX REPLACE ".*/test_(.*)\\.c$" "\\1" name ${program})
    gmine_test(${name} ${program})
    target_link_libraries(test_${name} PRIVATE gmine_engine_support)
    if(NOT name IN_LIST without_back_end)
        gmine_gpu_test(${name}_on_gpu test_${name} cuda)
    endif()
endforeach()
# The brute force's idle threads would otherwise spin, and take the cores from gmine's.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
target_compile_definitions(test_orbit_pictures PRIVATE DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
