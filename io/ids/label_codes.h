/* Turns the labels of a file into codes. */
#pragma once

#include "io/ids/id_dictionary.h"
#include "io/text/fields.h"
#include "io/text/text_source.h"

/* Gives the label, of the line just read, a draft code from a dictionary of text. An empty one is
 * `default_label`, or an error if that is NULL. */
gmine_status draft_label(const text_source *source, id_dictionary *drafts, const field *label,
                         const char *default_label, uint32_t *draft);

/* Codes rise with the names. `codes` gets one for each draft, and is the caller's to free after a failure
 * too. */
gmine_status choose_codes(const id_dictionary *drafts, bool keep_text, name_table *names, uint32_t *count,
                          uint32_t **codes);

/* Replaces the drafts in edges->labels by codes, and sets the names. If every label is a whole number and
 * `keep_text` is false, the labels are numbers, and 7 is 07. */
gmine_status settle_labels(const id_dictionary *drafts, bool keep_text, edge_list *edges);

/* The same for the labels beside the rows. */
gmine_status settle_edge_labels(const id_dictionary *drafts, bool keep_text, edge_list *edges);

/* The same for drafts by slot, which are moved into the edge list in place of any labels that it has. */
gmine_status replace_labels(const id_dictionary *drafts, uint32_t **by_slot, edge_list *edges);

/* Finds or adds a field that name_problem() has passed. With `add` false, *slot is UINT32_MAX if absent. */
gmine_status look_up_field(id_dictionary *dictionary, const field *name, bool add, uint32_t *slot);
