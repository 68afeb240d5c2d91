add_executable(time_shares time_shares.c)
target_link_libraries(time_shares PRIVATE gmine::static gmine_flags Threads::Threads)
set_target_properties(time_shares PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
