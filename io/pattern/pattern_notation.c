#include "io/pattern/pattern_notation.h"

#include "io/text/numbers.h"
#include "io/text/unicode.h"
#include "prims/decimal.h"

enum { FORWARD = 1, BACKWARD = 2, UNDIRECTED = 4, FORBIDDEN = 8 };

/* Longer ones first. Word processors turn a hyphen into a dash. */
static const struct {
    const char *text;
    unsigned meaning;
} signs[] = {
    {"<->", FORWARD | BACKWARD},
    {"<>", FORWARD | BACKWARD},
    {"->", FORWARD},
    {"<-", BACKWARD},
    {"--", UNDIRECTED},
    {"-", UNDIRECTED},
    {"\xe2\x80\x93", UNDIRECTED},
    {">", FORWARD},
    {"<", BACKWARD},
};

static const char separators[] = " \t\r\n,;()[]";

/* Letters come after all numbers, in the order of the alphabet. */
static const uint64_t first_letter_key = UINT64_MAX - 128;

static gmine_status refuse(const pattern_draft *draft, const char *reason)
{
    return SET_ERROR(draft->context, GMINE_ERROR_ARGUMENT, "%s", reason);
}

void draft_start(gmine_context *context, bool directed, bool keeps_repeats, pattern_draft *draft)
{
    draft->keeps_repeats = keeps_repeats;
    draft->context = context;
    draft->ids = NULL;
    draft->written_edges = 0;
    query_start(&draft->query, directed);
}

gmine_status draft_add_vertex(pattern_draft *draft, uint64_t key, unsigned *vertex)
{
    for (*vertex = 0; *vertex < draft->query.size; ++*vertex) {
        if (draft->keys[*vertex] == key) {
            return GMINE_OK;
        }
    }
    if (*vertex == MAX_QUERY_SIZE) {
        return refuse(draft, PATTERN_TOO_LARGE);
    }
    draft->keys[query_add_vertex(&draft->query, ANY_LABEL)] = key;
    return GMINE_OK;
}

static bool is_repeat(const query_graph *query, query_edge edge)
{
    for (const query_edge *old = query->edges; old < query->edges + query->edge_count; old++) {
        if (old->from == edge.from && old->to == edge.to && old->forbidden == edge.forbidden) {
            return true;
        }
    }
    return false;
}

static gmine_status add_edge(pattern_draft *draft, uint64_t from_key, uint64_t to_key, bool both_ways,
                             bool forbidden)
{
    query_graph *query = &draft->query;
    unsigned ends[2] = {0, 0};
    RETURN_IF_FAILED(draft_add_vertex(draft, from_key, &ends[0]));
    RETURN_IF_FAILED(draft_add_vertex(draft, to_key, &ends[1]));
    if (ends[0] == ends[1]) {
        return refuse(draft, "the pattern has a self-loop, which no graph here has");
    }
    for (unsigned from = 0; from <= (both_ways && query->directed); from++) {
        query_edge edge = {forbidden ? ANY_LABEL : draft->written_edges, (uint8_t)ends[from],
                           (uint8_t)ends[1 - from], forbidden};
        if (!draft->keeps_repeats && is_repeat(query, edge)) {
            continue;
        }
        if (query->edge_count == MAX_QUERY_EDGES) {
            return refuse(draft, "the pattern is too large: it is written with more than 4096 edges");
        }
        query->edges[query->edge_count++] = edge;
    }
    draft->written_edges += !forbidden;
    return GMINE_OK;
}

gmine_status draft_add_link(pattern_draft *draft, uint64_t from_key, uint64_t to_key, bool both_ways)
{
    return add_edge(draft, from_key, to_key, both_ways, false);
}

const char *draft_vertex_name(const pattern_draft *draft, unsigned vertex, char digits[NAME_NUMBER_SIZE])
{
    uint64_t key = draft->keys[vertex];
    if (draft->ids) {
        return name_text(draft->ids, (uint32_t)key, digits);
    }
    digits[0] = (char)(key - first_letter_key);
    digits[1] = '\0';
    return key < first_letter_key ? number_text(key, digits, NAME_NUMBER_SIZE) : digits;
}

static gmine_status refuse_contradictions(const pattern_draft *draft)
{
    const query_graph *query = &draft->query;
    role_set required[MAX_QUERY_SIZE] = {0};
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        required[edge->from] |= edge->forbidden ? 0 : role_bit(edge->to);
    }
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        char digits[2][NAME_NUMBER_SIZE];
        if (edge->forbidden && has_role(required[edge->from], edge->to)) {
            return SET_ERROR(draft->context, GMINE_ERROR_ARGUMENT,
                             "the pattern contradicts itself: it both requires and forbids %s%c%s",
                             draft_vertex_name(draft, edge->from, digits[0]), query->directed ? '>' : '-',
                             draft_vertex_name(draft, edge->to, digits[1]));
        }
    }
    return GMINE_OK;
}

gmine_status draft_finish(pattern_draft *draft)
{
    query_graph *query = &draft->query;
    if (!draft->written_edges) {
        return refuse(draft, query->edge_count ? "the pattern has no edges but forbidden ones"
                                               : "the pattern has no edges");
    }
    if (!query_is_connected(query)) {
        return refuse(
            draft,
            "the pattern is disconnected; only patterns that their required edges connect can be matched");
    }
    uint8_t order[MAX_QUERY_SIZE] = {0};
    uint64_t keys[MAX_QUERY_SIZE] = {0};
    for (unsigned v = 0; v < query->size; v++) {
        unsigned position = 0;
        for (unsigned u = 0; u < query->size; u++) {
            position += draft->keys[u] < draft->keys[v];
        }
        order[position] = (uint8_t)v;
        keys[position] = draft->keys[v];
    }
    query_graph numbered;
    query_renumber(query, order, &numbered);
    query_renumber(&numbered, NULL, query);
    memcpy(draft->keys, keys, sizeof keys);
    return refuse_contradictions(draft);
}

static void skip(span *rest, const char *bytes)
{
    while (rest->length && is_one_of(*rest->start, bytes)) {
        *rest = span_after(*rest, 1);
    }
}

static bool take_vertex(span *rest, uint64_t *key)
{
    skip(rest, " \t");
    span name = {rest->start, 0};
    while (name.length < rest->length &&
           (is_digit(name.start[name.length]) || is_letter(name.start[name.length]))) {
        name.length++;
    }
    if (name.length == 1 && is_letter(*name.start)) {
        *key = first_letter_key + (uint64_t)*name.start;
    } else if (!name.length || !parse_whole(name, key) || *key >= first_letter_key) {
        return false;
    }
    *rest = span_after(*rest, name.length);
    return true;
}

/* 0 if there is none. */
static unsigned take_sign(span *rest)
{
    skip(rest, " \t");
    bool forbids = span_starts_with(*rest, span_of("!"));
    span sign = span_after(*rest, forbids);
    skip(&sign, " \t");
    for (size_t i = 0; i < ARRAY_LENGTH(signs); i++) {
        if (span_starts_with(sign, span_of(signs[i].text))) {
            *rest = span_after(sign, strlen(signs[i].text));
            return signs[i].meaning | (forbids ? FORBIDDEN : 0);
        }
    }
    return 0;
}

static bool has_brackets(span text)
{
    text = span_trim(text);
    return text.length && is_one_of(*text.start, "([");
}

bool is_pattern_notation(span text)
{
    span rest = text;
    uint64_t key = 0;
    skip(&rest, separators);
    return take_vertex(&rest, &key) && (take_sign(&rest) || has_brackets(text));
}

static gmine_status refuse_at(const pattern_draft *draft, span rest, const char *expected)
{
    rest = span_trim(rest);
    return SET_ERROR(draft->context, GMINE_ERROR_ARGUMENT,
                     "the pattern is malformed: expected %s at %s; write it like %s", expected,
                     rest.length ? excerpt_of(rest).text : "its end",
                     draft->query.directed ? "0>1,1>2" : "0-1,1-2");
}

static gmine_status add_signed(pattern_draft *draft, uint64_t left, unsigned sign, uint64_t right)
{
    bool forbids = sign & FORBIDDEN;
    sign &= ~(unsigned)FORBIDDEN;
    if (draft->query.directed && sign == UNDIRECTED) {
        return refuse(draft, "with --directed the pattern needs arcs: 0>1, or 0<>1 for both directions");
    }
    if (!draft->query.directed && sign != UNDIRECTED) {
        return refuse(draft, "the pattern has arcs, which need --directed; an edge is written 0-1");
    }
    return sign == BACKWARD ? add_edge(draft, right, left, false, forbids)
                            : add_edge(draft, left, right, sign != FORWARD, forbids);
}

/* A chain such as 0-1-2, or a pair without a sign. */
static gmine_status take_item(pattern_draft *draft, span *rest, bool may_lack_sign)
{
    static const char a_vertex[] = "a vertex (a number or one letter)";
    uint64_t left = 0;
    uint64_t right = 0;
    if (!take_vertex(rest, &left)) {
        return refuse_at(draft, *rest, a_vertex);
    }
    unsigned sign = take_sign(rest);
    if (!sign) {
        if (!may_lack_sign) {
            return refuse_at(draft, *rest, draft->query.directed ? "'>'" : "'-'");
        }
        skip(rest, ",;");
        return take_vertex(rest, &right) ? draft_add_link(draft, left, right, false)
                                         : refuse_at(draft, *rest, a_vertex);
    }
    for (; sign; sign = take_sign(rest), left = right) {
        if (!take_vertex(rest, &right)) {
            return refuse_at(draft, *rest, a_vertex);
        }
        RETURN_IF_FAILED(add_signed(draft, left, sign, right));
    }
    return GMINE_OK;
}

gmine_status draft_add_text(pattern_draft *draft, span text)
{
    span rest = text;
    bool may_lack_sign = has_brackets(text) || !is_pattern_notation(text);
    for (skip(&rest, separators); rest.length; skip(&rest, separators)) {
        RETURN_IF_FAILED(take_item(draft, &rest, may_lack_sign));
        may_lack_sign = has_brackets(text);
    }
    return GMINE_OK;
}
