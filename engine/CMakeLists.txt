add_subdirectory(context)
add_subdirectory(graph)
