#include <string.h>

#include "pattern.h"

/* Each edge is two digits, in canonical numbering. */
static const struct {
    const char *name, *edges;
} named_patterns[] = {
    {"edge", "01"},
    {"wedge", "01 02"},
    {"triangle", "01 02 12"},
    {"4-star", "01 02 03"},
    {"4-path", "01 02 13"},
    {"tailed-triangle", "01 02 03 12"},
    {"4-cycle", "01 02 13 23"},
    {"diamond", "01 02 03 12 13"},
    {"4-clique", "01 02 03 12 13 23"},
    {"5-star", "01 02 03 04"},
    {"fork", "01 02 03 14"},
    {"5-path", "01 02 13 24"},
    {"cricket", "01 02 03 04 12"},
    {"long-tailed-triangle", "01 02 03 12 34"},
    {"bull", "01 02 03 12 14"},
    {"banner", "01 02 04 13 23"},
    {"5-cycle", "01 02 13 24 34"},
    {"dart", "01 02 03 04 12 13"},
    {"bowtie", "01 02 03 04 12 34"},
    {"kite", "01 02 03 12 13 24"},
    {"house", "01 02 03 12 14 34"},
    {"k23", "02 03 04 12 13 14"},
    {"tailed-4-clique", "01 02 03 04 12 13 23"},
    {"book", "01 02 03 04 12 13 14"},
    {"gem", "01 02 03 04 12 13 24"},
    {"k23-plus-edge", "01 02 03 12 13 24 34"},
    {"hatted-4-clique", "01 02 03 04 12 13 14 23"},
    {"wheel", "01 02 03 04 12 13 24 34"},
    {"5-clique-less-edge", "01 02 03 04 12 13 14 23 24"},
    {"5-clique", "01 02 03 04 12 13 14 23 24 34"},
};

static pattern_id pattern_of(const char *edges)
{
    pattern_id pattern = {0};
    for (size_t i = 0; i < strlen(edges); i += 3) {
        unsigned higher = (unsigned)(edges[i + 1] - '0');
        pattern.arcs |= edge_bits((unsigned)(edges[i] - '0'), higher);
        pattern.size = max_u32(pattern.size, higher + 1);
    }
    return pattern;
}

const char *pattern_name(const pattern_id *pattern)
{
    for (size_t i = 0; i < ARRAY_LENGTH(named_patterns) && pattern->size <= 5; i++) {
        if (pattern_of(named_patterns[i].edges).arcs == pattern->arcs) {
            return named_patterns[i].name;
        }
    }
    return "";
}

pattern_id pattern_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(named_patterns); i++) {
        if (!strcmp(name, named_patterns[i].name)) {
            return pattern_of(named_patterns[i].edges);
        }
    }
    return (pattern_id){0};
}
