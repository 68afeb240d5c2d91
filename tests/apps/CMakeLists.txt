set(environment GMINE_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND} CC=${CMAKE_C_COMPILER})
if(GMINE_SANITIZE)
    list(APPEND environment CFLAGS=-fsanitize=address,undefined)
endif()

foreach(name IN ITEMS bench collections temporal commands convert datasets edge_labels estimates examples faults installed match
                      misleading orbits output queries rows)
    add_test(NAME apps_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
    set_tests_properties(apps_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()

foreach(name IN ITEMS mpi streaming)
    add_test(NAME apps_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh cpu)
    set_tests_properties(apps_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    gmine_gpu_test(apps_${name}_on_gpu bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh cuda)
    set_tests_properties(apps_${name} apps_${name}_on_gpu PROPERTIES ENVIRONMENT "${environment}")
endforeach()

find_package(MPI QUIET COMPONENTS C)
if(TARGET gmine_mpi)
    add_library(mock_cluster MODULE mock_cluster.c)
    target_link_libraries(mock_cluster PRIVATE gmine_flags MPI::MPI_C ${CMAKE_DL_LIBS})
endif()
