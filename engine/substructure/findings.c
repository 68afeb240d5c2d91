#include "engine/substructure/findings.h"

#include "engine/runtime/host_memory.h"

enum { EDGES_WORD, KIND_WORD, ENDS_WORD, SUPPORT_WORD, FINDING_WORDS };

enum { WORDS_BETWEEN_PAUSES = 1 << 12 };

gmine_status page_leave_legs(findings *found, findings_page *own, leg_range legs)
{
    findings_page *page = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(found->context, page, 1));
    node_hold(legs.node);
    page->legs = legs;
    pthread_mutex_lock(&found->lock);
    if (own) {
        page->next = own->next;
        own->next = page;
    } else {
        found->first = found->first_open = page;
    }
    SHARED_STORE(found->waiting_count, found->waiting_count + 1);
    pthread_mutex_unlock(&found->lock);
    return GMINE_OK;
}

findings_page *page_take(findings *found)
{
    if (!SHARED_LOAD(found->waiting_count)) {
        return NULL;
    }
    pthread_mutex_lock(&found->lock);
    findings_page *page = found->first_open;
    while (page && page->is_taken) {
        page = page->next;
    }
    if (page) {
        page->is_taken = true;
        SHARED_STORE(found->waiting_count, found->waiting_count - 1);
    }
    pthread_mutex_unlock(&found->lock);
    return page;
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

void page_close(findings *found, findings_page *page)
{
    pthread_mutex_lock(&found->lock);
    page->is_closed = true;
    findings_page *open = found->first_open;
    while (open && open->is_closed) {
        open = open->next;
    }
    __atomic_store_n(&found->first_open, open, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&found->lock);
}

bool findings_are_whole(const findings *found)
{
    return !SHARED_LOAD(found->first_open);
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
    const findings_page *open = __atomic_load_n(&found->first_open, __ATOMIC_ACQUIRE);
    for (uint64_t unpaused = 0; found->first != open; drop_first_page(found)) {
        const findings_page *page = found->first;
        for (uint64_t next = 0; next < page->count; next += FINDING_WORDS) {
            const uint32_t *words = page->words + next;
            replace_last_edge(found, words);
            RETURN_IF_FAILED(request->on_pattern(request->user, &found->pattern, words[SUPPORT_WORD],
                                                 request->lists_graphs ? words + FINDING_WORDS : NULL));
            next += request->lists_graphs ? words[SUPPORT_WORD] : 0;
        }
        unpaused += page->count;
        if (unpaused >= (page->next == open ? 1 : WORDS_BETWEEN_PAUSES)) {
            RETURN_IF_FAILED(request->on_pause(request->user));
            unpaused = 0;
        }
    }
    return GMINE_OK;
}

void findings_free(findings *found, node_cache *nodes)
{
    while (found->first) {
        node_release(nodes, found->first->is_taken ? NULL : found->first->legs.node);
        drop_first_page(found);
    }
}
