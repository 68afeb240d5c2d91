# All but main(), for gmine-mpi too. The static library makes a program one file to copy, and quick to start.
add_library(gmine_program OBJECT commands.c console.c destination.c help.c input_watch.c output_checks.c
    program.c request.c signals.c ${PROJECT_SOURCE_DIR}/prims/atomic_file.c)
target_include_directories(gmine_program INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gmine_program PUBLIC gmine::static gmine_flags)

add_executable(gmine_cli main.c)
target_link_libraries(gmine_cli PRIVATE gmine_program)
set_target_properties(gmine_cli PROPERTIES OUTPUT_NAME gmine RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS gmine_cli)
