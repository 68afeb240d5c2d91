#include "output_checks.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"
#include "prims/safe_text.h"

static bool are_one(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_input(const char *output, const char *input)
{
    struct stat written;
    struct stat read;
    return output && input && strcmp(output, "-") && !stat(output, &written) && S_ISREG(written.st_mode) &&
           !(strcmp(input, "-") ? stat(input, &read) : fstat(STDIN_FILENO, &read)) &&
           are_one(&written, &read);
}

static const char *last_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool stat_folder(const char *path, struct stat *folder)
{
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%.*s.", (int)(last_name(path) - path), path);
    return !stat(copy, folder);
}

/* Neither need exist yet. */
static bool are_one_output(const char *a, const char *b)
{
    struct stat folders[2];
    return is_input(a, b) || (!strcmp(last_name(a), last_name(b)) && stat_folder(a, &folders[0]) &&
                              stat_folder(b, &folders[1]) && are_one(&folders[0], &folders[1]));
}

int refuse_overwriting(const command_request *request)
{
    const char *outputs[] = {request->output, request->plot};
    if (request->output && request->plot && are_one_output(request->output, request->plot)) {
        return FAIL(EXIT_USAGE, "--output and --plot both name %s, and one would overwrite the other",
                    request->output);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(outputs); i++) {
        if (is_input(outputs[i], request->graph)) {
            return FAIL(EXIT_USAGE, "writing to %s would overwrite the graph", outputs[i]);
        }
        for (size_t j = 0; j < request->inputs.count; j++) {
            const char *flag = request->inputs.items[j];
            const char *path = strchr(flag, '=') + 1;
            if (is_input(outputs[i], path)) {
                return FAIL(EXIT_USAGE, "writing to %s would overwrite the file of --%.*s", outputs[i],
                            (int)(path - 1 - flag), flag);
            }
        }
    }
    return 0;
}

/* Scripts may rely on TSV under any name, so the name does not choose. */
void warn_of_extension(const command_request *request, gmine_format format)
{
    static const char *const formats[] = {"csv", "json", "npy"};
    static const char *const others[] = {"xlsx", "xls", "parquet", "npz", "svg", "png", "pdf",
                                         "html", "gz",  "xz",      "zst", "bz2", "zip", "gmg"};
    const char *dot = request->output ? strrchr(last_name(request->output), '.') : NULL;
    if (!dot || request->command->kind == PRINTS_SETTINGS || stores_graph(request->command)) {
        return;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
        if (!request->has_format && format == GMINE_FORMAT_TSV && !strcasecmp(dot + 1, formats[i])) {
            say("warning: %s gets TSV, whatever its name; --format %s changes that, and --format tsv "
                "confirms it",
                request->output, formats[i]);
        }
    }
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++) {
        if (!strcasecmp(dot + 1, others[i])) {
            say("warning: --output writes no %s, so %s gets what --format names, or else TSV", dot,
                request->output);
        }
    }
}

static bool has_misread_cell(const gmine_table *result)
{
    for (size_t column = 0; column < gmine_table_column_count(result); column++) {
        for (size_t row = 0; row < gmine_table_row_count(result); row++) {
            char scratch[GMINE_SCRATCH_SIZE];
            uint64_t number = 0;
            /* A column that starts with a number holds only numbers. */
            if (!gmine_table_u64(result, row, column, &number)) {
                break;
            }
            if (may_be_misread_in_tsv(gmine_table_text(result, row, column, scratch))) {
                return true;
            }
        }
    }
    return false;
}

/* Whoever reads an array takes its rows for the ids from 0, or from 1. */
static void warn_of_gaps(const gmine_table *result)
{
    uint64_t next = 0;
    uint64_t id = 0;
    for (size_t row = 0; row < gmine_table_row_count(result) && !gmine_table_u64(result, row, 0, &id);
         row++, next = id + 1) {
        if (id > next && id > 1) {
            say("warning: the array has no ids, and no row for id %" PRIu64
                ", which has no edge, so the later rows are shifted; --vertices lists the ids that need one",
                next ? next : 1);
            return;
        }
    }
}

void warn_of_result(const command_request *request, const gmine_table *result, gmine_format format)
{
    if (format == GMINE_FORMAT_TSV && has_misread_cell(result)) {
        say("warning: " TSV_WARNING);
    }
    if (format == GMINE_FORMAT_NPY && !strcmp(gmine_table_column_name(result, 0), "vertex") &&
        !has_option(&request->load_options, "vertices")) {
        warn_of_gaps(result);
    }
}
