add_executable(gmine_cli commands.c console.c destination.c help.c main.c request.c signals.c)
# The static library makes the program one file to copy, and quick to start.
target_link_libraries(gmine_cli PRIVATE gmine::static gmine_flags)
set_target_properties(gmine_cli PROPERTIES OUTPUT_NAME gmine RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS gmine_cli)
