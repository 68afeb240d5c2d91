/* Ids that come in an order of their own, as when a file declares its vertices by name. */
#pragma once

#include "io/ids/id_dictionary.h"

/* Only a name that prints back as it was given is stored as a number. */
bool is_plain_number(const char *name, uint64_t *number);

/* Moves the dictionary's text into the edge list. `*offsets` has each slot's place in that text, and is moved
 * too; NULL stands for the dictionary's own order. Numeric ids must rise with their slots, so any others stay
 * text. */
void take_ids_in_order(id_dictionary *names, uint64_t **offsets, edge_list *edges);

/* Turns names of text into numbers, if every one is a plain number. */
void keep_plain_numbers(name_table *names, uint32_t count);
