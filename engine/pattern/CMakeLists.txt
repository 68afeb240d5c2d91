gmine_layer(pattern SOURCES canonical.c catalogue.c names.c pattern.c tally.c USES gmine_context)
