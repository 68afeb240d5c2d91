gmine_layer(prims)
