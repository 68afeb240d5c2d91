gmine_layer(graph SOURCES edge_list.c graph.c name_table.c USES gmine_context)
