#include "io/ids/label_codes.h"

#include <stdlib.h>

#include "engine/graph/attributes/edge_labels.h"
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

gmine_status choose_codes(const id_dictionary *drafts, bool keep_text, name_table *names, uint32_t *count,
                          uint32_t **codes)
{
    gmine_context *context = drafts->context;
    label_entry *entries = NULL;
    gmine_status status = GMINE_OK;

    TRY(HOST_ALLOCATE(context, entries, drafts->count));
    TRY(HOST_ALLOCATE(context, *codes, drafts->count));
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
            names->values[(*count)++] = numeric ? entries[i].number : drafts->names.values[entries[i].draft];
        }
        (*codes)[entries[i].draft] = *count - 1;
    }
done:
    host_free(entries);
    return status;
}

gmine_status settle_labels(const id_dictionary *drafts, bool keep_text, edge_list *edges)
{
    uint32_t *codes = NULL;
    gmine_status status = choose_codes(drafts, keep_text, &edges->label_names, &edges->label_count, &codes);
    for (uint32_t slot = 0; !status && drafts->count && slot < edges->slot_count; slot++) {
        edges->labels[slot] = codes[edges->labels[slot]];
    }
    host_free(codes);
    return status;
}

gmine_status settle_edge_labels(const id_dictionary *drafts, bool keep_text, edge_list *edges)
{
    if (drafts->count > MAX_EDGE_LABELS) {
        return SET_ERROR(drafts->context, GMINE_ERROR_INPUT, "the edges have more than %u different labels",
                         MAX_EDGE_LABELS);
    }
    uint32_t *codes = NULL;
    gmine_status status =
        choose_codes(drafts, keep_text, &edges->edge_label_names, &edges->edge_label_count, &codes);
    for (size_t block = 0; !status && block < edges->block_count; block++) {
        uint32_t *labels = edges->blocks[block].labels;
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            labels[i] = codes[labels[i]];
        }
    }
    host_free(codes);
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
