gmine_layer(graph ALL_SOURCES USES gmine_context)
