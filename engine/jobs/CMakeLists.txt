gmine_layer(jobs
    SOURCES census.c formulas.c placement.c
    USES gmine_backend
    USES_PRIVATELY gmine_cpu gmine_cuda)
