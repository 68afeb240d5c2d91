#include "name_table.h"

#include "host_memory.h"

const char *name_text(const name_table *names, uint32_t index, char digits[NAME_NUMBER_SIZE])
{
    if (names->text) {
        return names->text + names->values[index];
    }
    uint64_t number = name_number(names, index);
    char *digit = digits + NAME_NUMBER_SIZE - 1;
    *digit = '\0';
    do {
        *--digit = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    return digit;
}

void name_table_free(name_table *names)
{
    host_free(names->values);
    host_free(names->text);
    *names = (name_table){0};
}
