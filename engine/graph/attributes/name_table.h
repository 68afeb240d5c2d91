/* The user's own word for each of our numbers: vertex ids by slot, and labels by code. */
#pragma once

#include "engine/runtime/context.h"

BEGIN_C_LINKAGE

/* With `text`, name i is the string at text + values[i]. With `values` alone, it is the number values[i].
 * With neither, it is the number first + i. Both arrays come from host_allocate(). */
typedef struct {
    uint64_t first;
    uint64_t *values;
    char *text;
    /* In a bipartite graph, the slots from here on are the second column's, whose names may repeat the
     * first's. Otherwise 0. */
    uint32_t second_side;
} name_table;

enum { NAME_NUMBER_SIZE = 21 };

static inline bool names_are_numbers(const name_table *names)
{
    return !names->text;
}

static inline uint64_t name_number(const name_table *names, uint32_t index)
{
    return names->values ? names->values[index] : names->first + index;
}

/* A number is written into `digits`; text is returned where it lies. */
const char *name_text(const name_table *names, uint32_t index, char digits[NAME_NUMBER_SIZE]);

/* Finds a name as a user would type it, among `count` names that rise. */
bool name_find(const name_table *names, uint32_t count, const char *text, uint32_t *index);

void name_table_free(name_table *names);

END_C_LINKAGE
