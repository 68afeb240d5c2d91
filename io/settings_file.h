/* Reads a YAML file as a series of dotted keys and their values. It knows nothing of what they mean. */
#pragma once

#include "engine/runtime/context.h"

typedef struct {
    const char *key;   /* With its sections, as in "memory.mode". */
    const char *value; /* NULL for a section. */
    bool has_keys;     /* Whether the entries of this section follow. */
    size_t line;       /* From 1. */
} settings_entry;

/* A failure stops the reading. The file and line are then put before the message that it has set. */
typedef gmine_status (*settings_receiver)(void *user, const settings_entry *entry);

/* Refuses a file above 1 MiB or 8 levels, aliases, lists and a second document. */
gmine_status settings_file_read(gmine_context *context, const char *path, settings_receiver receive,
                                void *user);
