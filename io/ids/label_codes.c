#include "io/ids/label_codes.h"

#include <stdlib.h>

#include "engine/runtime/host_memory.h"
#include "io/text/numbers.h"

typedef struct {
    const char *text; /* NULL once all labels are known to be numbers. */
    uint64_t number;
    uint32_t draft;
} label_entry;

gmine_status look_up_field(id_dictionary *dictionary, const field *name, bool add, uint32_t *slot)
{
    char *buffer = NULL;
    gmine_status status = GMINE_OK;

    span text = name->text;
    if (name->doubled_quotes) {
        TRY(HOST_ALLOCATE(dictionary->context, buffer, text.length));
        text = undouble_quotes(text, buffer);
    }
    if (add) {
        TRY(dictionary_add(dictionary, text_key(text), slot));
    } else if (!dictionary_find(dictionary, text_key(text), slot)) {
        *slot = UINT32_MAX;
    }
done:
    host_free(buffer);
    return status;
}

gmine_status draft_label(const text_source *source, id_dictionary *drafts, const field *label,
                         const char *default_label, uint32_t *draft)
{
    const field *given =
        label->text.length || !default_label ? label : &(field){.text = span_trim(span_of(default_label))};
    const char *problem =
        given->text.length ? name_problem(given) : "the vertex has no label; --default-label gives it one";
    return problem ? INPUT_ERROR(source, source->lines_read, "%s", problem)
                   : look_up_field(drafts, given, true, draft);
}

static int compare_labels(const void *first, const void *second)
{
    const label_entry *a = first;
    const label_entry *b = second;
    return a->text ? strcmp(a->text, b->text) : (a->number > b->number) - (a->number < b->number);
}

gmine_status settle_labels(const id_dictionary *drafts, bool keep_text, edge_list *edges)
{
    gmine_context *context = drafts->context;
    name_table *names = &edges->label_names;
    label_entry *entries = NULL;
    uint32_t *codes = NULL;
    gmine_status status = GMINE_OK;

    TRY(HOST_ALLOCATE(context, entries, drafts->count));
    TRY(HOST_ALLOCATE(context, codes, drafts->count));
    TRY(HOST_ALLOCATE(context, names->values, drafts->count));
    bool numeric = !keep_text;
    for (uint32_t i = 0; i < drafts->count; i++) {
        entries[i] = (label_entry){drafts->names.text + drafts->names.values[i], 0, i};
        numeric = numeric && parse_whole(span_of(entries[i].text), &entries[i].number);
    }
    for (uint32_t i = 0; numeric && i < drafts->count; i++) {
        entries[i].text = NULL;
    }
    if (!numeric) {
        TRY(HOST_ALLOCATE(context, names->text, drafts->text_bytes));
        memcpy(names->text, drafts->names.text, drafts->text_bytes);
    }
    qsort(entries, drafts->count, sizeof *entries, compare_labels);
    for (uint32_t i = 0; i < drafts->count; i++) {
        if (!i || compare_labels(&entries[i - 1], &entries[i])) {
            names->values[edges->label_count++] =
                numeric ? entries[i].number : drafts->names.values[entries[i].draft];
        }
        codes[entries[i].draft] = edges->label_count - 1;
    }
    for (uint32_t slot = 0; drafts->count && slot < edges->slot_count; slot++) {
        edges->labels[slot] = codes[edges->labels[slot]];
    }
done:
    host_free(codes);
    host_free(entries);
    return status;
}

gmine_status replace_labels(const id_dictionary *drafts, uint32_t **by_slot, edge_list *edges)
{
    host_free(edges->labels);
    name_table_free(&edges->label_names);
    edges->label_count = 0;
    edges->labels = *by_slot;
    *by_slot = NULL;
    return edges->labels ? settle_labels(drafts, false, edges) : GMINE_OK;
}
