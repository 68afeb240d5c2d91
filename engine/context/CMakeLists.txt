gmine_layer(context ALL_SOURCES USES gmine_prims OpenMP::OpenMP_C Threads::Threads)
target_include_directories(gmine_context PUBLIC ${PROJECT_SOURCE_DIR}/include)
