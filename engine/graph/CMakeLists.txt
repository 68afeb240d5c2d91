gmine_layer(graph SOURCES edge_list.c name_table.c USES gmine_context)
