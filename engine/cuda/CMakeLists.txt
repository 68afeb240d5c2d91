gmine_layer(cuda SOURCES absent.c USES gmine_backend)
