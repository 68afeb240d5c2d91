/* Reads a command's arguments, and checks all that can be checked without the graph. */
#pragma once

#include "commands.h"

/* "name" and "name=value", ending in NULL, as the library takes them. */
typedef struct {
    char **items;
    size_t count;
} option_list;

typedef struct {
    const command_definition *command;
    const char *graph;
    option_list load_options, job_options;
    option_list inputs; /* The flags that name a file to read. */
    const char *output, *plot;
    bool has_format;
    gmine_format format;
    bool stats, quiet, help;
} command_request;

/* Applies the settings to the context. `arguments[0]` is the command's name. Returns an exit status. */
int request_read(gmine_context *context, int argument_count, char **arguments, command_request *request);

bool has_option(const option_list *list, const char *name);

/* Whether it asks for `--list`. */
bool is_listing(const command_request *request);

void request_free(command_request *request);

static inline const char *const *options_of(const option_list *list)
{
    return (const char *const *)list->items;
}
