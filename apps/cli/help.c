#include "help.h"

#include <string.h>

enum { HELP_COLUMN = 25, LINE_WIDTH = 80 };

void print_overview(void)
{
    printf("gmine counts patterns in graphs, exactly, on a GPU or on all CPU cores.\n\n"
           "Usage: gmine COMMAND [GRAPH] [OPTION...]\n"
           "       gmine COMMAND --help\n"
           "       gmine --version\n\nCommands:\n");
    for (const command_definition *command = commands; command->name; command++) {
        printf("  %-16s%s\n", command->name, command->summary);
    }
    printf("\nExamples:\n%s", commands[0].examples);
}

/* Goes on from `column`, breaks lines between words, and returns the column reached. */
static int print_wrapped(int column, const char *text, const char *ending)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length + (int)strlen(ending) > LINE_WIDTH) {
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        }
        column += printf(" %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    return column + printf("%s", ending);
}

static void print_option(const gmine_option *option)
{
    int column = printf("  --%s %s", option->flag, option->value_name ? option->value_name : "");
    column += printf("%*s", column < HELP_COLUMN - 1 ? HELP_COLUMN - 1 - column : 0, "");
    /* A lone choice is `auto` beside a number, which the help itself explains. */
    const char *const *choices = option->choices && option->choices[1] ? option->choices : NULL;
    for (; choices && *choices; choices++) {
        column = print_wrapped(column, *choices, choices[1] ? "," : ":");
    }
    column = print_wrapped(column, option->help, option->default_value ? ";" : "");
    if (option->default_value) {
        print_wrapped(print_wrapped(column, "default", ""), option->default_value, "");
    }
    printf("\n");
}

static void print_scope(const command_definition *command, const char *scope, const char *title)
{
    const gmine_option *option = NULL;
    for (size_t i = 0; (option = gmine_option_at(i)); i++) {
        if (command_takes(command, option) && !strcmp(option->scope, scope)) {
            if (title) {
                printf("\n%s:\n", title);
                title = NULL;
            }
            print_option(option);
        }
    }
}

void print_command_help(const command_definition *command)
{
    bool has_graph = command->kind == RUNS_JOB;
    printf("Usage: gmine %s%s%s [OPTION...]\n\n%s", command->name, has_graph ? " GRAPH" : "",
           stores_graph(command) ? " OUT.gmg" : "", command->description);
    if (has_graph) {
        printf("GRAPH is a file, which may be compressed, or - for standard input.\n");
    }
    printf("\nExamples:\n%s", command->examples);
    print_scope(command, command->name, "Options");
    print_scope(command, SCOPE_LOAD, "Reading the graph");
    print_scope(command, SCOPE_SETTINGS, "Settings");
    print_scope(command, SCOPE_COMMAND, "General");
}
