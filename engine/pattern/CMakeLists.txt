gmine_layer(pattern ALL_SOURCES USES gmine_context)
