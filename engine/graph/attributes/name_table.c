#include "engine/graph/attributes/name_table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "engine/runtime/host_memory.h"
#include "prims/decimal.h"

const char *name_text(const name_table *names, uint32_t index, char digits[NAME_NUMBER_SIZE])
{
    return names->text ? names->text + names->values[index]
                       : number_text(name_number(names, index), digits, NAME_NUMBER_SIZE);
}

bool name_find(const name_table *names, uint32_t count, const char *text, uint32_t *index)
{
    uint64_t number = 0;
    if (names_are_numbers(names)) {
        errno = 0;
        number = strtoull(text, NULL, 10);
        if (errno || !*text || text[strspn(text, "0123456789")]) {
            return false;
        }
    }
    for (uint32_t first = 0, end = count; first < end;) {
        *index = first + (end - first) / 2;
        int order = names->text
                        ? strcmp(text, names->text + names->values[*index])
                        : (number > name_number(names, *index)) - (number < name_number(names, *index));
        if (!order) {
            return true;
        }
        first = order > 0 ? *index + 1 : first;
        end = order > 0 ? end : *index;
    }
    return false;
}

void name_table_free(name_table *names)
{
    host_free(names->values);
    host_free(names->text);
    *names = (name_table){0};
}
