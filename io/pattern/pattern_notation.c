#include "io/pattern/pattern_notation.h"

#include "io/text/numbers.h"
#include "io/text/unicode.h"
#include "prims/decimal.h"

enum { FORWARD = 1, BACKWARD = 2, UNDIRECTED = 4 };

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

gmine_status draft_add_vertex(pattern_draft *draft, uint64_t key, unsigned *vertex)
{
    for (*vertex = 0; *vertex < draft->pattern.size; ++*vertex) {
        if (draft->keys[*vertex] == key) {
            return GMINE_OK;
        }
    }
    if (*vertex == MAX_PATTERN_SIZE) {
        return refuse(draft, "the pattern is too large: it has more than 8 vertices");
    }
    draft->keys[draft->pattern.size++] = key;
    return GMINE_OK;
}

gmine_status draft_add_link(pattern_draft *draft, uint64_t from_key, uint64_t to_key, bool both_ways)
{
    unsigned from = 0;
    unsigned to = 0;
    RETURN_IF_FAILED(draft_add_vertex(draft, from_key, &from));
    RETURN_IF_FAILED(draft_add_vertex(draft, to_key, &to));
    if (from == to) {
        return refuse(draft, "the pattern has a self-loop, which no graph here has");
    }
    draft->pattern.arcs |= both_ways || !draft->directed ? edge_bits(from, to) : arc_bit(from, to);
    return GMINE_OK;
}

void draft_order(const pattern_draft *draft, uint8_t order[MAX_PATTERN_SIZE])
{
    for (unsigned v = 0; v < draft->pattern.size; v++) {
        unsigned position = 0;
        for (unsigned u = 0; u < draft->pattern.size; u++) {
            position += draft->keys[u] < draft->keys[v];
        }
        order[position] = (uint8_t)v;
    }
}

const char *draft_key_text(uint64_t key, char text[NAME_NUMBER_SIZE])
{
    text[0] = (char)(key - first_letter_key);
    text[1] = '\0';
    return key < first_letter_key ? number_text(key, text, NAME_NUMBER_SIZE) : text;
}

gmine_status draft_finish(const pattern_draft *draft, pattern_id *pattern)
{
    const pattern_id *found = &draft->pattern;
    if (!found->arcs) {
        return refuse(draft, "the pattern has no edges");
    }
    if (!pattern_is_connected(found->arcs, all_vertices(found))) {
        return refuse(draft, "the pattern is disconnected; only connected patterns can be matched");
    }
    uint8_t order[MAX_PATTERN_SIZE] = {0};
    draft_order(draft, order);
    *pattern = pattern_renumbered(found, order, found->size);
    return GMINE_OK;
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
    for (size_t i = 0; i < ARRAY_LENGTH(signs); i++) {
        if (span_starts_with(*rest, span_of(signs[i].text))) {
            *rest = span_after(*rest, strlen(signs[i].text));
            return signs[i].meaning;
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
    return SET_ERROR(
        draft->context, GMINE_ERROR_ARGUMENT, "the pattern is malformed: expected %s at %s; write it like %s",
        expected, rest.length ? excerpt_of(rest).text : "its end", draft->directed ? "0>1,1>2" : "0-1,1-2");
}

static gmine_status add_signed(pattern_draft *draft, uint64_t left, unsigned sign, uint64_t right)
{
    if (draft->directed && sign == UNDIRECTED) {
        return refuse(draft, "with --directed the pattern needs arcs: 0>1, or 0<>1 for both directions");
    }
    if (!draft->directed && sign != UNDIRECTED) {
        return refuse(draft, "the pattern has arcs, which need --directed; an edge is written 0-1");
    }
    return sign == BACKWARD ? draft_add_link(draft, right, left, false)
                            : draft_add_link(draft, left, right, sign != FORWARD);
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
            return refuse_at(draft, *rest, draft->directed ? "'>'" : "'-'");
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
