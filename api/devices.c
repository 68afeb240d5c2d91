#include "api/arguments.h"
#include "engine/runtime/device_choice.h"
#include "io/table/table_builder.h"

enum { MAX_DEVICES = 64 };

/* As nvidia-smi groups it. Unlike the index, it means the same in every process. */
static void add_uuid(table_builder *table, const device_description *device)
{
    char text[3 * sizeof device->uuid];
    char *end = text;
    for (unsigned i = 0; i < sizeof device->uuid; i++) {
        end += snprintf(end, 4, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", device->uuid[i]);
    }
    table_add_text(table, text);
}

static void add_device(table_builder *table, const device_description *device, const char *supported)
{
    char text[32];
    (void)snprintf(text, sizeof text, "cuda:%d", device->index);
    table_add_text(table, text);
    table_add_text(table, device->name);
    table_add_number(table, device->memory_bytes);
    table_add_number(table, device->multiprocessors);
    (void)snprintf(text, sizeof text, "%d.%d", device->capability_major, device->capability_minor);
    table_add_text(table, text);
    table_add_text(table, supported);
    add_uuid(table, device);
}

static const char *support_of(gmine_context *context, const device_description *device)
{
    char why_not[MESSAGE_SIZE] = "";
    if (try_device(device, why_not)) {
        return "yes";
    }
    context_tell(context, GMINE_NOTE, "cuda:%d cannot be used: %s", device->index, why_not);
    return "no";
}

static gmine_status tabulate_devices(gmine_context *context, bool tries_each, gmine_table **devices)
{
    static const table_column columns[] = {
        {"device", COLUMN_TEXT},         {"name", COLUMN_TEXT},
        {"memory_bytes", COLUMN_NUMBER}, {"multiprocessors", COLUMN_NUMBER},
        {"capability", COLUMN_TEXT},     {"supported", COLUMN_TEXT},
        {"uuid", COLUMN_TEXT},
    };
    CLEAR_OUT(devices);
    REQUIRE(context, devices);
    device_description found[MAX_DEVICES];
    char why_none[MESSAGE_SIZE] = "";
    int count = list_devices(found, MAX_DEVICES, why_none);
    if (!count) {
        context_tell(context, GMINE_NOTE, "no GPU: %s", why_none);
    }
    table_builder table = table_start(context, columns, ARRAY_LENGTH(columns), 0);
    for (int i = 0; i < count && i < MAX_DEVICES; i++) {
        add_device(&table, &found[i], tries_each ? support_of(context, &found[i]) : "untried");
    }
    return context_end_call(context, table_finish(&table, devices));
}

gmine_status gmine_list_devices(gmine_context *context, gmine_table **devices)
{
    return tabulate_devices(context, true, devices);
}

gmine_status gmine_find_devices(gmine_context *context, gmine_table **devices)
{
    return tabulate_devices(context, false, devices);
}

gmine_status gmine_start_device(gmine_context *context)
{
    REQUIRE(context, context);
    return context_end_call(context, start_device(context));
}
