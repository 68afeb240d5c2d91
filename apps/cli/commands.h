/* The commands. A job of the library becomes one through a row in commands.c. */
#pragma once

#include <stdbool.h>

#include <gmine/gmine.h>

#define SCOPE_LOAD "load"
#define SCOPE_SETTINGS "settings"
#define SCOPE_COMMAND "command"

typedef enum {
    RUNS_JOB, /* Loads a graph and runs the library's job of the same name. */
    LISTS_DEVICES,
    PRINTS_SETTINGS
} command_kind;

typedef struct {
    const char *name;
    command_kind kind;
    const char *summary;
    const char *description;
    const char *examples;
} command_definition;

/* Ends in a row whose name is NULL. */
extern const command_definition commands[];

/* NULL if there is none. */
const command_definition *find_command(const char *name);

/* Whether its result is a .gmg file, which a second operand names. */
bool stores_graph(const command_definition *command);

/* Whether the option is one of the command's flags. */
bool command_takes(const command_definition *command, const gmine_option *option);
