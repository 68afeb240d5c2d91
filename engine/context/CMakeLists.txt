gmine_layer(context SOURCES context.c host_memory.c settings.c USES gmine_prims OpenMP::OpenMP_C)
target_include_directories(gmine_context PUBLIC ${PROJECT_SOURCE_DIR}/include)
