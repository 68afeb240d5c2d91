/* Writes the manual page or the bash completion, from the commands and the library's table of options.
 * The build runs this program; it is not installed. */
#include <string.h>

#include "commands.h"

static const gmine_option *next_flag(const command_definition *command, size_t *index)
{
    const gmine_option *option = NULL;
    do {
        option = gmine_option_at((*index)++);
    } while (option && !command_takes(command, option));
    return option;
}

/* The manual page */

/* roff would turn - and ` into other characters, which do not work when pasted into a shell. */
static void print_roff(const char *text)
{
    for (bool starts_line = true; *text; starts_line = *text++ == '\n') {
        if (starts_line && (*text == '.' || *text == '\'')) {
            printf("\\&");
        }
        if (*text == '-' || *text == '\\') {
            printf("\\%c", *text);
        } else if (*text == '`') {
            printf("\\(ga");
        } else {
            putchar(*text);
        }
    }
}

static void print_entry(const gmine_option *option)
{
    printf(".TP\n\\fB\\-\\-%s", option->flag ? "" : "set ");
    print_roff(option->flag ? option->flag : option->name);
    if (option->value_name) {
        printf("%s\\fI", option->flag ? " " : "=");
        print_roff(option->value_name);
    }
    printf("\\fR\n");
    /* A lone choice is `auto` beside a number, which the help itself explains. */
    for (size_t i = 0; option->choices && option->choices[1] && option->choices[i]; i++) {
        print_roff(option->choices[i]);
        printf(option->choices[i + 1] ? ", " : ": ");
    }
    print_roff(option->help);
    if (option->default_value) {
        printf("; default ");
        print_roff(option->default_value);
    }
    printf("\n");
}

static void print_scope(const char *scope)
{
    const gmine_option *option = NULL;
    for (size_t i = 0; (option = gmine_option_at(i)); i++) {
        if (!strcmp(option->scope, scope) && (option->flag || !strcmp(scope, SCOPE_SETTINGS))) {
            print_entry(option);
        }
    }
}

static void print_manual(void)
{
    printf(".TH GMINE 1 \"\" \"gmine %s\"\n.ad l\n"
           ".SH NAME\ngmine \\- count and find patterns in graphs, exactly, on a GPU or on all CPU cores\n"
           ".SH SYNOPSIS\n\\fBgmine\\fR \\fICOMMAND\\fR [\\fIGRAPH\\fR] [\\fIOPTION\\fR...]\n.br\n"
           "\\fBgmine \\-\\-version\\fR\n"
           ".SH DESCRIPTION\n\\fIGRAPH\\fR is a file, which may be compressed, or \\- for standard input.\n"
           "Repeated edges merge and self\\-loops go.\n"
           "The result goes to standard output, and notes to standard error.\n.PP\n"
           "Where it is installed, \\fBgmine\\-mpi\\fR takes the same commands under \\fBmpirun\\fR(1).\n"
           ".SH COMMANDS\n",
           gmine_version());
    for (const command_definition *command = commands; command->name; command++) {
        printf(".SS ");
        print_roff(command->name);
        printf("%s%s\n", command->kind == RUNS_JOB ? " GRAPH" : "", stores_graph(command) ? " OUT.gmg" : "");
        print_roff(command->description);
        print_scope(command->name);
        printf(".PP\n.EX\n");
        print_roff(command->examples);
        printf(".EE\n");
    }
    printf(".SH READING THE GRAPH\n");
    print_scope(SCOPE_LOAD);
    printf(".SH SETTINGS\nDefaults come first, then the \\fB\\-\\-config\\fR file, then flags.\n");
    print_scope(SCOPE_SETTINGS);
    printf(".SH GENERAL OPTIONS\n");
    print_scope(SCOPE_COMMAND);
    printf(".SH EXIT STATUS\n.TP\n0\ndone\n.TP\n2\nbad usage, settings or input\n"
           ".TP\n3\nout of memory, no such GPU, or another resource\n.TP\n130\ninterrupted\n"
           ".TP\n1\nanything else\n");
}

/* The completion: the data for the function in completion.sh */

static void print_words(const char *const *words)
{
    for (; words && *words; words++) {
        printf(" %s", *words);
    }
}

static void print_command_case(const command_definition *command)
{
    printf("    %s) echo%s", command->name, command->kind == RUNS_JOB ? " FILE" : "");
    const gmine_option *option = NULL;
    for (size_t i = 0; (option = next_flag(command, &i));) {
        printf(" --%s", option->flag);
    }
    printf(" ;;\n");
    for (size_t i = 0; (option = next_flag(command, &i));) {
        if (option->value_name && strcmp(option->flag, "set")) {
            bool takes_file = strstr(option->value_name, "FILE") || strstr(option->help, "a file");
            printf("    '%s --%s') echo%s", command->name, option->flag, takes_file ? " FILE" : "");
            print_words(option->choices);
            printf(" ;;\n");
        }
    }
}

static void print_completion(void)
{
    printf("\n_gmine_words() {\n    case $1 in\n    '') echo --help --version");
    for (const command_definition *command = commands; command->name; command++) {
        printf(" %s", command->name);
    }
    printf(" ;;\n    *' --set') echo");
    const gmine_option *option = NULL;
    for (size_t i = 0; (option = gmine_option_at(i)); i++) {
        if (!strcmp(option->scope, SCOPE_SETTINGS)) {
            printf(" %s=", option->name);
        }
    }
    printf(" ;;\n");
    for (size_t i = 0; (option = gmine_option_at(i)); i++) {
        if (!strcmp(option->scope, SCOPE_SETTINGS)) {
            printf("    *' %s') echo", option->name);
            print_words(option->choices);
            printf(" ;;\n");
        }
    }
    for (const command_definition *command = commands; command->name; command++) {
        print_command_case(command);
    }
    printf("    *) return 1 ;;\n    esac\n}\n");
}

int main(int argc, char **argv)
{
    bool manual = argc == 2 && !strcmp(argv[1], "manual");
    if (!manual && (argc != 2 || strcmp(argv[1], "completion"))) {
        (void)fprintf(stderr, "usage: %s manual|completion\n", argv[0]);
        return 2;
    }
    (manual ? print_manual : print_completion)();
    return fflush(stdout) || ferror(stdout);
}
