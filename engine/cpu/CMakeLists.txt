gmine_layer(cpu
    SOURCES build.c four_cycles.c neighbourhood.c operators.c tasks.c triangles.c
    USES gmine_backend)
