add_executable(graphgen graphgen.c)
target_link_libraries(graphgen PRIVATE gmine_flags OpenMP::OpenMP_C)
set_target_properties(graphgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
