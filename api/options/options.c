#include "api/options/options.h"

#include <string.h>

#include "io/text/words.h"

bool option_in_scope(const option_row *row, const char *scope)
{
    return !strcmp(row->about.scope, scope);
}

/* Whether `option`, which is "name" or "name=value", has this name. */
static bool is_named(const char *option, const char *name)
{
    size_t length = strcspn(option, "=");
    return length == strlen(name) && !strncmp(option, name, length);
}

bool option_is_listed(const char *const *options, const char *name)
{
    for (; options && *options; options++) {
        if (is_named(*options, name)) {
            return true;
        }
    }
    return false;
}

static void set_wrong_value(gmine_context *context, const option_row *row, const char *text)
{
    const char *const *choices = row->about.choices;
    char joined[MESSAGE_SIZE];
    const char *expected = row->type->expected ? row->type->expected : join_words(choices, joined);
    const char *meant = row->type->suggest ? row->type->suggest(text) : NULL;
    if (!meant && choices) {
        meant = nearest_word(text, choices);
    }
    context_set_message(context, "%s: '%.80s' is not %s", row->about.name, text, expected);
    if (meant) {
        context_set_message(context, "%s; did you mean '%s'?", context->error, meant);
    }
}

gmine_status option_assign(gmine_context *context, const option_row *row, const char *text,
                           option_values *values)
{
    const gmine_option *about = &row->about;
    if (about->value_name && !text) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s needs a value, as in %s=%s", about->name,
                         about->name, about->value_name);
    }
    if (!about->value_name && text) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s takes no value", about->name);
    }
    if (!row->type->parse(text, about->choices, (char *)values + row->field)) {
        set_wrong_value(context, row, text);
        return GMINE_ERROR_ARGUMENT;
    }
    return GMINE_OK;
}

/* A guess may come from any scope, since a front end cannot tell in which one a misspelt flag belongs. */
static void set_unknown_option(gmine_context *context, const char *scope, const char *option)
{
    char name[96];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(option, "="), option);
    const char *flags[MAX_OPTIONS + 1] = {0};
    size_t flag_count = 0;
    const char *owner = NULL;
    for (size_t i = 0; i < option_count; i++) {
        const gmine_option *about = &option_table[i].about;
        owner = strcmp(about->name, name) ? owner : about->scope;
        if (about->flag) {
            flags[flag_count++] = about->flag;
        }
    }
    const char *meant = nearest_word(name, flags);
    if (owner && !strcmp(owner, SCOPE_SETTINGS)) {
        context_set_message(context, "%s is a setting, not an option", name);
    } else if (owner) {
        context_set_message(context, "%s is an option of %s, not of %s", name, owner, scope);
    } else if (meant) {
        context_set_message(context, "unknown option '%s'; did you mean '%s'?", name, meant);
    } else {
        context_set_message(context, "unknown option '%s'", name);
    }
}

static gmine_status read_option(gmine_context *context, const char *scope, const char *option,
                                option_values *values)
{
    for (const option_row *row = option_table; row < option_table + option_count; row++) {
        if (option_in_scope(row, scope) && is_named(option, row->about.name)) {
            const char *equals = strchr(option, '=');
            return option_assign(context, row, equals ? equals + 1 : NULL, values);
        }
    }
    set_unknown_option(context, scope, option);
    return GMINE_ERROR_ARGUMENT;
}

gmine_status options_read(gmine_context *context, const char *scope, const char *const *options,
                          option_values *values)
{
    *values = (option_values){0};
    for (const option_row *row = option_table; row < option_table + option_count; row++) {
        if (option_in_scope(row, scope) && row->about.default_value) {
            RETURN_IF_FAILED(option_assign(context, row, row->about.default_value, values));
        }
    }
    for (; options && *options; options++) {
        RETURN_IF_FAILED(read_option(context, scope, *options, values));
    }
    return GMINE_OK;
}
