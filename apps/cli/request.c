#include "request.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "console.h"

/* What getopt_long() returns. A flag is FIRST_FLAG plus its position in the library's table. */
enum { OPERAND = 1, LACKS_VALUE = ':', FIRST_FLAG = 256 };

typedef struct {
    const gmine_option *option;
    char *value; /* NULL for a switch. */
} given_flag;

static int out_of_memory(void)
{
    return FAIL(EXIT_RESOURCE, "out of memory");
}

static int append_option(option_list *list, const char *name, const char *value)
{
    char **items = realloc(list->items, (list->count + 2) * sizeof *items);
    if (!items) {
        return out_of_memory();
    }
    list->items = items;
    if (asprintf(&items[list->count], "%s%s%s", name, value ? "=" : "", value ? value : "") < 0) {
        return out_of_memory();
    }
    items[++list->count] = NULL;
    return 0;
}

static void free_options(option_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
}

/* Whether `word`, which is "name" or "name=value", has this name. */
static bool is_named(const char *word, const char *name)
{
    return name && strcspn(word, "=") == strlen(name) && !strncmp(word, name, strlen(name));
}

/* NULL if the scope has no such option. */
static const gmine_option *find_option(const char *scope, const char *word)
{
    const gmine_option *option = NULL;
    for (size_t i = 0; (option = gmine_option_at(i)); i++) {
        if (!strcmp(option->scope, scope) && is_named(word, option->name)) {
            break;
        }
    }
    return option;
}

static struct option *list_flags(const command_definition *command)
{
    size_t count = 0;
    while (gmine_option_at(count)) {
        count++;
    }
    struct option *flags = calloc(count + 1, sizeof *flags);
    struct option *next = flags;
    for (size_t i = 0; flags && i < count; i++) {
        const gmine_option *option = gmine_option_at(i);
        if (command_takes(command, option)) {
            int has_value = option->value_name ? required_argument : no_argument;
            *next++ = (struct option){option->flag, has_value, NULL, FIRST_FLAG + (int)i};
        }
    }
    return flags;
}

static int refuse_flag(gmine_context *context, const command_definition *command, const char *typed)
{
    const char *word = typed + strspn(typed, "-");
    const gmine_option *option = NULL;
    bool exists = false;
    for (size_t i = 0; (option = gmine_option_at(i)); i++) {
        if (is_named(word, option->flag) && command_takes(command, option)) {
            const char *value = option->value_name;
            return FAIL(EXIT_USAGE, "write --%s %s", option->flag, value ? value : "with no value");
        }
        exists |= is_named(word, option->flag);
    }
    if (exists) {
        return FAIL(EXIT_USAGE, "%s does not take %s; see `gmine %s --help`", command->name, typed,
                    command->name);
    }
    option = find_option(SCOPE_SETTINGS, word);
    if (option) {
        return FAIL(EXIT_USAGE, "%s is a setting; write --set %s=%s", option->name, option->name,
                    option->value_name);
    }
    /* The library finds the nearest name. */
    (void)gmine_check_options(context, SCOPE_COMMAND, (const char *const[]){word, NULL});
    return FAIL(EXIT_USAGE, "%s (see `gmine %s --help`)", gmine_context_error(context), command->name);
}

static int take_operand(command_request *request, const char *operand)
{
    if (stores_graph(request->command) && request->graph && !request->output) {
        request->output = operand;
        return 0;
    }
    if (request->command->kind != RUNS_JOB || request->graph) {
        return FAIL(EXIT_USAGE, "unexpected argument '%s': %s takes %s", operand, request->command->name,
                    request->graph ? "one graph" : "no graph");
    }
    request->graph = operand;
    return 0;
}

/* Fills `given` in order, and leaves a zeroed item after the last. */
static int scan_arguments(gmine_context *context, int argument_count, char **arguments,
                          const struct option *flags, given_flag *given, command_request *request)
{
    int status = 0;
    opterr = 0;
    while (!status && optind < argument_count) {
        const char *typed = arguments[optind];
        /* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread exists yet. */
        int code = getopt_long(argument_count, arguments, "-:", flags, NULL);
        if (code == -1) {
            break;
        }
        int flag = code == LACKS_VALUE ? optopt : code;
        const gmine_option *option = flag >= FIRST_FLAG ? gmine_option_at((size_t)(flag - FIRST_FLAG)) : NULL;
        if (code == OPERAND) {
            status = take_operand(request, typed);
        } else if (!option || !is_named(typed + 2, option->flag)) {
            /* Abbreviations are refused too: any new option could break one. */
            status = refuse_flag(context, request->command, typed);
        } else if (code == LACKS_VALUE) {
            status = FAIL(EXIT_USAGE, "%s needs a value: %s", typed, option->value_name);
        } else {
            *given++ = (given_flag){option, option->value_name ? optarg : NULL};
        }
    }
    for (; !status && optind < argument_count; optind++) {
        status = take_operand(request, arguments[optind]);
    }
    return status;
}

static int take_setting(gmine_context *context, const char *pair)
{
    const char *equals = strchr(pair, '=');
    if (!equals) {
        return FAIL(EXIT_USAGE, "--set takes KEY=VALUE, not '%s'", pair);
    }
    char key[256];
    (void)snprintf(key, sizeof key, "%.*s", (int)(equals - pair), pair);
    return exit_status_of(context, gmine_context_set(context, key, equals + 1));
}

/* The choices are in the order of gmine_format. */
static int take_format(gmine_context *context, const given_flag *flag, command_request *request)
{
    for (int i = 0; flag->option->choices[i]; i++) {
        if (!strcasecmp(flag->option->choices[i], flag->value)) {
            request->has_format = true;
            request->format = (gmine_format)i;
            return 0;
        }
    }
    char wrong[256];
    (void)snprintf(wrong, sizeof wrong, "format=%s", flag->value);
    return exit_status_of(context,
                          gmine_check_options(context, SCOPE_COMMAND, (const char *const[]){wrong, NULL}));
}

static int take_flag(gmine_context *context, const given_flag *flag, command_request *request)
{
    const char *scope = flag->option->scope;
    const char *name = flag->option->name;
    if (!strcmp(scope, SCOPE_SETTINGS)) {
        return exit_status_of(context, gmine_context_set(context, name, flag->value));
    }
    if (strcmp(scope, SCOPE_COMMAND)) {
        /* A job's option that loading has too, such as `directed`, goes to both. */
        int status =
            find_option(SCOPE_LOAD, name) ? append_option(&request->load_options, name, flag->value) : 0;
        return status || !strcmp(scope, SCOPE_LOAD) ? status
                                                    : append_option(&request->job_options, name, flag->value);
    }
    if (!flag->value) {
        request->stats |= !strcmp(name, "stats");
        request->quiet |= !strcmp(name, "quiet");
        return 0;
    }
    if (!strcmp(name, "output")) {
        if (stores_graph(request->command) && request->output) {
            return FAIL(EXIT_USAGE, "convert writes one file, but both %s and --output %s are named",
                        request->output, flag->value);
        }
        request->output = flag->value;
    }
    if (!strcmp(name, "set")) {
        return take_setting(context, flag->value);
    }
    return strcmp(name, "format") ? 0 : take_format(context, flag, request);
}

static int note_files(const given_flag *flag, command_request *request)
{
    const char *name = flag->option->name;
    const char *value = flag->option->value_name;
    request->plot = strcmp(name, "plot") ? request->plot : flag->value;
    bool is_read = value && strcmp(name, "output") && (!strcmp(value, "FILE") || !strcmp(value, "PATTERN"));
    return is_read ? append_option(&request->inputs, flag->option->flag, flag->value) : 0;
}

static int take_flags(gmine_context *context, const given_flag *given, command_request *request)
{
    int status = 0;
    /* Files come first, wherever they were named, so that flags override them. */
    for (const given_flag *flag = given; !status && flag->option; flag++) {
        if (!strcmp(flag->option->name, "config")) {
            status = exit_status_of(context, gmine_context_load_config(context, flag->value));
        }
    }
    for (const given_flag *flag = given; !status && flag->option; flag++) {
        status = take_flag(context, flag, request);
        status = status ? status : note_files(flag, request);
    }
    return status;
}

static int check_job(gmine_context *context, const command_request *request)
{
    const char *name = request->command->name;
    if (!request->graph) {
        return FAIL(EXIT_USAGE, "%s needs a graph file, or - for standard input; see `gmine %s --help`", name,
                    name);
    }
    return exit_status_of(context, gmine_check_options(context, name, options_of(&request->job_options)));
}

static int check_npy(const command_request *request)
{
    if (strcmp(request->command->name, "orbits") && !has_option(&request->job_options, "per")) {
        return FAIL(EXIT_USAGE,
                    "only orbits and --per write the format npy; %s writes table, tsv, csv or json",
                    request->command->name);
    }
    if (!request->output && isatty(STDOUT_FILENO)) {
        return FAIL(EXIT_USAGE, "the format npy is binary; name a file with --output");
    }
    return 0;
}

/* Another extension means that another format is expected, or that the operands are the wrong way round. */
static int check_stored_name(const char *output)
{
    if (!output) {
        return FAIL(EXIT_USAGE, "convert needs a file to write, as in `gmine convert graph.el graph.gmg`");
    }
    const char *extension = strrchr(output, '.');
    if (extension && !strchr(extension, '/') && strcasecmp(extension, ".gmg")) {
        return FAIL(EXIT_USAGE, "'%s' must end in .gmg, the only format that convert writes", output);
    }
    if (!strcmp(output, "-") && isatty(STDOUT_FILENO)) {
        return FAIL(EXIT_USAGE, "the format .gmg is binary; name a file, or use a pipe");
    }
    return 0;
}

/* Someone who asks for help gets it, whatever else is wrong. */
static bool asks_for_help(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--"); arguments++) {
        if (!strcmp(*arguments, "--help") || !strcmp(*arguments, "-h")) {
            return true;
        }
    }
    return false;
}

int request_read(gmine_context *context, int argument_count, char **arguments, command_request *request)
{
    request->help = asks_for_help(arguments);
    if (request->help) {
        return 0;
    }
    struct option *flags = list_flags(request->command);
    given_flag *given = calloc((size_t)argument_count, sizeof *given);
    int status = flags && given ? scan_arguments(context, argument_count, arguments, flags, given, request)
                                : out_of_memory();
    if (!status) {
        status = take_flags(context, given, request);
    }
    if (!status && request->has_format && request->format == GMINE_FORMAT_NPY) {
        status = check_npy(request);
    }
    if (!status && request->command->kind == RUNS_JOB) {
        status = check_job(context, request);
    }
    if (!status && stores_graph(request->command)) {
        status = check_stored_name(request->output);
    }
    free(given);
    free(flags);
    return status;
}

bool has_option(const option_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (is_named(list->items[i], name)) {
            return true;
        }
    }
    return false;
}

bool is_listing(const command_request *request)
{
    return has_option(&request->job_options, "list");
}

void request_free(command_request *request)
{
    free_options(&request->load_options);
    free_options(&request->job_options);
    free_options(&request->inputs);
}
