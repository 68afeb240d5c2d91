#include "io/pattern/pattern_names.h"

#include <stdlib.h>
#include <string.h>

#include "engine/pattern/catalogue.h"
#include "io/pattern/pattern_notation.h"
#include "io/text/unicode.h"
#include "io/text/words.h"

enum { LARGEST_NAMED_SIZE = 5, MAX_NAMES = 64, FAMILY_NAME_SIZE = 16 };

typedef enum { FAMILY_PATH, FAMILY_CYCLE, FAMILY_STAR, FAMILY_CLIQUE, FAMILY_COUNT } family;

static const char *const family_names[FAMILY_COUNT] = {"path", "cycle", "star", "clique"};

static const struct {
    const char *name, *arcs;
} directed_motifs[] = {{"3-cycle", "01 12 20"}, {"bi-fan", "02 03 12 13"}, {"bi-parallel", "01 02 13 23"}};

typedef struct {
    const char *names[MAX_NAMES + 1];
    pattern_id patterns[MAX_NAMES];
    char spelt[MAX_NAMES][FAMILY_NAME_SIZE];
    size_t count;
} name_list;

static void family_member(family kind, unsigned size, query_graph *query)
{
    query_start(query, false);
    while (query->size < size) {
        unsigned v = query_add_vertex(query, ANY_LABEL);
        for (unsigned u = 0; u < v; u++) {
            if (kind == FAMILY_CLIQUE || u == (kind == FAMILY_STAR ? 0 : v - 1) ||
                (kind == FAMILY_CYCLE && !u && v + 1 == size)) {
                query_add_edge(query, u, v, ANY_LABEL);
            }
        }
    }
    query_normalise(query);
}

static gmine_status list_names(gmine_context *context, bool directed, name_list *list)
{
    pattern_tally shapes = {0};
    gmine_status status = GMINE_OK;
    for (unsigned size = directed ? 3 : 2; size <= (directed ? 3 : LARGEST_NAMED_SIZE); size++) {
        TRY(catalogue_add(context, size, directed, &shapes));
    }
    for (; list->count < shapes.row_count; list->count++) {
        list->patterns[list->count] = shapes.rows[list->count].pattern;
        list->names[list->count] = (directed ? triad_name : pattern_name)(&list->patterns[list->count]);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(directed_motifs) && directed; i++, list->count++) {
        list->names[list->count] = directed_motifs[i].name;
        list->patterns[list->count] = pattern_from_digits(directed_motifs[i].arcs, true);
    }
    for (unsigned size = 3; size <= MAX_PATTERN_SIZE && !directed; size++) {
        for (family kind = 0; kind < FAMILY_COUNT; kind++, list->count++) {
            query_graph member;
            family_member(kind, size, &member);
            pattern_id pattern = pattern_of_query(&member);
            (void)snprintf(list->spelt[list->count], FAMILY_NAME_SIZE, "%u-%s", size, family_names[kind]);
            list->names[list->count] = list->spelt[list->count];
            list->patterns[list->count] = pattern_canonical(&pattern);
        }
    }
done:
    tally_free(&shapes);
    return status;
}

/* 0 unless the text names a member of a family. */
static uint64_t size_in_family(const char *text, family *kind)
{
    size_t digits = strspn(text, "0123456789");
    for (*kind = 0; *kind < FAMILY_COUNT && digits && text[digits] == '-'; ++*kind) {
        if (same_word(text + digits + 1, family_names[*kind])) {
            return strtoull(text, NULL, 10);
        }
    }
    return 0;
}

gmine_status find_named_pattern(gmine_context *context, const char *text, bool directed, query_graph *query)
{
    name_list list = {0};
    family kind = 0;
    uint64_t size = directed ? 0 : size_in_family(text, &kind);
    query_start(query, directed);
    if (size > MAX_PATTERN_SIZE && size <= MAX_QUERY_SIZE) {
        family_member(kind, (unsigned)size, query);
    } else if (!strchr(text, ',')) { /* No name has one, and listing them takes longer than some queries. */
        RETURN_IF_FAILED(list_names(context, directed, &list));
        int position = find_word(text, list.names);
        if (position >= 0) {
            query_of_pattern(&list.patterns[position], directed, false, query);
        }
    }
    return GMINE_OK;
}

bool is_like_family_name(const char *text)
{
    const char *rest = text + strspn(text, "0123456789");
    return rest > text && *rest == '-' && is_letter(rest[1]) && is_letter(rest[2]);
}

gmine_status refuse_unknown_pattern(gmine_context *context, const char *text, bool directed)
{
    query_graph other;
    name_list list = {0};
    family kind = 0;
    RETURN_IF_FAILED(find_named_pattern(context, text, !directed, &other));
    RETURN_IF_FAILED(list_names(context, directed, &list));
    const char *meant = nearest_word(text, list.names);
    if (other.size) {
        context_set_message(context,
                            directed ? "'%s' is undirected, and --directed needs arcs such as 0>1,1>2"
                                     : "'%s' is a directed pattern, which needs --directed",
                            text);
    } else if (size_in_family(text, &kind) > MAX_QUERY_SIZE) {
        context_set_message(context, PATTERN_TOO_LARGE);
    } else {
        context_set_message(context, "pattern %s is not a name, edges such as %s, or a file that exists",
                            excerpt_of(span_of(text)).text, directed ? "0>1,1>2" : "0-1,1-2");
        if (meant) {
            context_set_message(context, "%s; did you mean '%s'?", context->error, meant);
        }
    }
    return GMINE_ERROR_ARGUMENT;
}
