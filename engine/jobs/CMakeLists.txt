gmine_layer(jobs ALL_SOURCES USES gmine_backend USES_PRIVATELY gmine_cpu gmine_cuda)
