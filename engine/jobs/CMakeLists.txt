find_path(GMP_INCLUDE_DIR gmp.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

gmine_layer(jobs ALL_SOURCES USES gmine_backend ${GMP_LIBRARY} USES_PRIVATELY gmine_cpu gmine_cuda)
target_include_directories(gmine_jobs SYSTEM PUBLIC ${GMP_INCLUDE_DIR})
