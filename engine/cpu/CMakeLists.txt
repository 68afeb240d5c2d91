gmine_layer(cpu ALL_SOURCES USES gmine_backend)
