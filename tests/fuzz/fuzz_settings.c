/* A libFuzzer target for settings and options.
 *
 * An input is read as a YAML file, as KEY=VALUE for --set, and as an option of a load or job. A refusal must
 * change no setting, and settings that are accepted must print as YAML that gives them back. */
#include "api/options/options.h"
#include "tests/fuzz/fuzzing.h"

enum { CONFIG_SIZE = 4096 };

static void print_config(gmine_context *context, char text[CONFIG_SIZE])
{
    FILE *stream = fmemopen(text, CONFIG_SIZE, "w");
    require(!gmine_context_write_config(context, stream));
    require(!fclose(stream));
}

static gmine_status load_config(gmine_context *context, const void *bytes, size_t length)
{
    char path[FILE_PATH_SIZE];
    int file = write_file(path, bytes, length);
    gmine_status status = gmine_context_load_config(context, path);
    (void)close(file);
    return status;
}

static bool same_settings(const context_settings *a, const context_settings *b)
{
    return a->device == b->device && a->device_index == b->device_index && a->threads == b->threads &&
           a->strategy == b->strategy && a->mode == b->mode && a->device_budget == b->device_budget &&
           a->host_budget == b->host_budget && a->has_device_share == b->has_device_share &&
           (!a->has_device_share || a->device_share == b->device_share) && a->batch == b->batch;
}

/* Ends the context. */
static void check_outcome(gmine_context *context, gmine_status status)
{
    gmine_context *fresh = start_context(1);
    if (status) {
        require(*context->error);
    } else {
        char text[CONFIG_SIZE];
        print_config(context, text);
        require(!load_config(fresh, text, strlen(text)));
    }
    require(same_settings(&context->settings, &fresh->settings));
    end_context(fresh);
    end_context(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gmine_context *context = start_context(1);
    check_outcome(context, load_config(context, data, size));

    char *text = text_of(data, size);
    context = start_context(1);
    const char *const options[] = {text, NULL};
    for (const option_row *row = option_table; row < option_table + option_count; row++) {
        option_values values;
        context->error[0] = '\0';
        if (row == option_table || option_is_listed(options, row->about.name)) {
            require(!options_read(context, row->about.scope, options, &values) || *context->error);
        }
    }
    char *equals = strchr(text, '=');
    if (equals) {
        *equals = '\0';
    }
    context->error[0] = '\0';
    check_outcome(context, gmine_context_set(context, text, equals ? equals + 1 : ""));
    free(text);
    return 0;
}
