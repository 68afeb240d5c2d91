/* Settings by key, from a YAML file, and back as YAML. */
#include <errno.h>
#include <string.h>

#include "api/arguments.h"
#include "api/options/options.h"
#include "io/settings_file.h"
#include "io/text/words.h"

/* The row of the setting, or with `section` the first row under that key; NULL if there is none. */
static const option_row *find_setting(const char *key, bool section)
{
    for (const option_row *row = option_table; row < option_table + option_count; row++) {
        const char *rest = after_word(row->about.name, key);
        if (option_in_scope(row, SCOPE_SETTINGS) && rest && *rest == (section ? '.' : '\0')) {
            return row;
        }
    }
    return NULL;
}

static void set_unknown_setting(gmine_context *context, const char *key)
{
    const char *keys[MAX_OPTIONS + 1] = {0};
    size_t key_count = 0;
    for (const option_row *row = option_table; row < option_table + option_count; row++) {
        if (option_in_scope(row, SCOPE_SETTINGS)) {
            keys[key_count++] = row->about.name;
        }
    }
    set_unknown_word(context, "setting", key, keys);
}

gmine_status gmine_context_set(gmine_context *context, const char *key, const char *value)
{
    REQUIRE(context, key);
    REQUIRE(context, value);
    const option_row *row = find_setting(key, false);
    if (!row) {
        set_unknown_setting(context, key);
        return context_end_call(context, GMINE_ERROR_ARGUMENT);
    }
    option_values values = {.settings = context->settings};
    gmine_status status = option_assign(context, row, value, &values);
    context->settings = values.settings;
    return context_end_call(context, status);
}

typedef struct {
    gmine_context *context;
    option_values values;
    /* Where each setting, and each section by its first row, was given; 0 if nowhere yet. */
    size_t setting_lines[MAX_OPTIONS];
    size_t section_lines[MAX_OPTIONS];
} config_reading;

static gmine_status mark_as_given(gmine_context *context, const settings_entry *entry, size_t *line)
{
    if (*line) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s is repeated; it is also on line %zu", entry->key,
                         *line);
    }
    *line = entry->line;
    return GMINE_OK;
}

static gmine_status take_entry(void *user, const settings_entry *entry)
{
    config_reading *reading = user;
    gmine_context *context = reading->context;
    const option_row *setting = find_setting(entry->key, false);
    const option_row *section = find_setting(entry->key, true);
    if (setting && !entry->value) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s takes one value, not further keys", entry->key);
    }
    if (setting) {
        RETURN_IF_FAILED(mark_as_given(context, entry, &reading->setting_lines[setting - option_table]));
        return option_assign(context, setting, entry->value, &reading->values);
    }
    /* A section whose keys are all commented out has an empty value. */
    if (section && (!entry->value || !*entry->value)) {
        return mark_as_given(context, entry, &reading->section_lines[section - option_table]);
    }
    if (section) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "%s is a section and takes no value; did you mean '%s'?", entry->key,
                         section->about.name);
    }
    /* The first key under a misspelt section gives a better guess than the section's name. */
    if (!entry->value && entry->has_keys) {
        return GMINE_OK;
    }
    set_unknown_setting(context, entry->key);
    return GMINE_ERROR_ARGUMENT;
}

gmine_status gmine_context_load_config(gmine_context *context, const char *path)
{
    REQUIRE(context, path);
    config_reading reading = {.context = context, .values.settings = context->settings};
    gmine_status status = settings_file_read(context, path, take_entry, &reading);
    if (status == GMINE_OK) {
        context->settings = reading.values.settings;
    }
    return context_end_call(context, status);
}

/* `previous` is the key before this one, which may have opened its section. */
static bool write_setting(const option_row *row, const char *previous, const option_values *values,
                          FILE *stream)
{
    enum { COMMENT_COLUMN = 24 };
    const gmine_option *about = &row->about;
    const char *dot = strchr(about->name, '.');
    int section_length = dot ? (int)(dot - about->name) : 0;
    if (dot && strncmp(previous, about->name, (size_t)section_length + 1) &&
        fprintf(stream, "%.*s:\n", section_length, about->name) < 0) {
        return false;
    }
    char value[VALUE_TEXT_SIZE] = "auto";
    row->type->print((const char *)values + row->field, about->choices, value);
    char pair[2 * VALUE_TEXT_SIZE];
    (void)snprintf(pair, sizeof pair, "%s%s: %s", dot ? "  " : "", dot ? dot + 1 : about->name, value);
    char joined[MESSAGE_SIZE];
    const char *choices = about->choices[1] ? join_words(about->choices, joined) : "";
    return fprintf(stream, "%-*s # %s%s%s\n", COMMENT_COLUMN, pair, choices, *choices ? ": " : "",
                   about->help) >= 0;
}

gmine_status gmine_context_write_config(gmine_context *context, FILE *stream)
{
    REQUIRE(context, stream);
    option_values values = {.settings = context->settings};
    const char *previous = "";
    bool written = true;
    for (const option_row *row = option_table; written && row < option_table + option_count; row++) {
        if (option_in_scope(row, SCOPE_SETTINGS)) {
            written = write_setting(row, previous, &values, stream);
            previous = row->about.name;
        }
    }
    if (written && !fflush(stream)) {
        return context_end_call(context, GMINE_OK);
    }
    int cause = errno;
    char text[128];
    context_set_message(context, "cannot write the settings: %s", strerror_r(cause, text, sizeof text));
    errno = cause;
    return context_end_call(context, GMINE_ERROR_OUTPUT);
}
