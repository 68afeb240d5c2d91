#include "io/ids/named_ids.h"

#include "engine/runtime/host_memory.h"
#include "io/text/numbers.h"

bool is_plain_number(const char *name, uint64_t *number)
{
    return !name[strspn(name, "0123456789")] && (name[0] != '0' || !name[1]) &&
           parse_whole(span_of(name), number);
}

void take_ids_in_order(id_dictionary *names, uint64_t **offsets, edge_list *edges)
{
    name_table *ids = &edges->ids;
    uint32_t second_side = ids->second_side;
    name_table_free(ids);
    dictionary_take_names(names, ids);
    ids->second_side = second_side;
    if (offsets) {
        host_free(ids->values);
        ids->values = *offsets;
        *offsets = NULL;
    }
    uint64_t number = 0;
    for (uint64_t slot = 0, previous = 0; slot < edges->slot_count; slot++, previous = number) {
        if (!is_plain_number(ids->text + ids->values[slot], &number) ||
            (number < previous && slot != second_side && !edges->collection.first_slots)) {
            return;
        }
    }
    keep_plain_numbers(ids, edges->slot_count);
}

void keep_plain_numbers(name_table *names, uint32_t count)
{
    uint64_t number = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_plain_number(names->text + names->values[i], &number)) {
            return;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        (void)is_plain_number(names->text + names->values[i], &names->values[i]);
    }
    host_free(names->text);
    names->text = NULL;
}
