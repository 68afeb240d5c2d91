#include "engine/substructure/findings.h"

#include "engine/runtime/host_memory.h"

enum { EDGES_WORD, KIND_WORD, ENDS_WORD, SUPPORT_WORD, FINDING_WORDS };

gmine_status page_insert_after(gmine_context *context, findings_page *page, findings_page **added)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(context, *added, 1));
    (*added)->next = page->next;
    page->next = *added;
    return GMINE_OK;
}

void page_close(findings_page *page)
{
    __atomic_store_n(&page->is_closed, true, __ATOMIC_RELEASE);
}

gmine_status page_add(gmine_context *context, findings_page *page, uint32_t edge_count,
                      const pattern_node *parent, const pattern_leg *leg, bool lists_graphs)
{
    uint64_t end = page->count + FINDING_WORDS + (lists_graphs ? leg->support : 0);
    RETURN_IF_FAILED(HOST_GROW(context, page->words, page->capacity, end));
    uint32_t *words = page->words + page->count;
    words[EDGES_WORD] = edge_count;
    words[KIND_WORD] = leg->edge.kind;
    words[ENDS_WORD] = leg->edge.from * (MAX_QUERY_SIZE + 0U) + leg->edge.to;
    words[SUPPORT_WORD] = leg->support;
    for (uint32_t i = 0, listed = 0; lists_graphs && i < leg->count; i++) {
        uint32_t graph = parent->states[occurrences_of(parent, leg)[i].parent].graph;
        if (!listed || words[FINDING_WORDS + listed - 1] != graph) {
            words[FINDING_WORDS + listed++] = graph;
        }
    }
    page->count = end;
    return GMINE_OK;
}

static void replace_last_edge(findings *found, const uint32_t *words)
{
    query_graph *pattern = &found->pattern;
    const arc_kind *kind = &found->kinds[words[KIND_WORD]];
    unsigned ends[] = {words[ENDS_WORD] / MAX_QUERY_SIZE, words[ENDS_WORD] % MAX_QUERY_SIZE};
    pattern->edge_count = words[EDGES_WORD] - 1;
    pattern->size = found->sizes[pattern->edge_count];
    if (!pattern->size) {
        (void)query_add_vertex(pattern, kind->tail_label);
    }
    if (ends[1] == pattern->size) {
        (void)query_add_vertex(pattern, kind->head_label);
    }
    bool turns = pattern->directed ? kind->arcs == ARC_BACKWARD : ends[0] > ends[1];
    query_add_edge(pattern, ends[turns], ends[!turns], kind->edge_label);
    found->sizes[pattern->edge_count] = (uint8_t)pattern->size;
    found->most_edges = max_u64(found->most_edges, pattern->edge_count);
}

static void drop_first_page(findings *found)
{
    findings_page *page = found->first;
    found->first = page->next;
    host_free(page->words);
    host_free(page);
}

gmine_status findings_report(findings *found)
{
    const substructure_request *request = found->request;
    for (; found->first && __atomic_load_n(&found->first->is_closed, __ATOMIC_ACQUIRE);
         drop_first_page(found)) {
        const findings_page *page = found->first;
        for (uint64_t next = 0; next < page->count; next += FINDING_WORDS) {
            const uint32_t *words = page->words + next;
            replace_last_edge(found, words);
            RETURN_IF_FAILED(request->on_pattern(request->user, &found->pattern, words[SUPPORT_WORD],
                                                 request->lists_graphs ? words + FINDING_WORDS : NULL));
            next += request->lists_graphs ? words[SUPPORT_WORD] : 0;
        }
        RETURN_IF_FAILED(page->count ? request->on_pause(request->user) : GMINE_OK);
    }
    return GMINE_OK;
}

void findings_free(findings *found)
{
    while (found->first) {
        drop_first_page(found);
    }
}
