gmine_layer(backend USES gmine_graph gmine_pattern)
