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

static void add_device(table_builder *table, const device_description *device)
{
    char text[32];
    (void)snprintf(text, sizeof text, "cuda:%d", device->index);
    table_add_text(table, text);
    table_add_text(table, device->name);
    table_add_number(table, device->memory_bytes);
    table_add_number(table, device->multiprocessors);
    (void)snprintf(text, sizeof text, "%d.%d", device->capability_major, device->capability_minor);
    table_add_text(table, text);
    table_add_text(table, device->supported ? "yes" : "no");
    add_uuid(table, device);
}

gmine_status gmine_list_devices(gmine_context *context, gmine_table **devices)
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
        add_device(&table, &found[i]);
    }
    return context_end_call(context, table_finish(&table, devices));
}
