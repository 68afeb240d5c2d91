#include <string.h>

#include "engine/pattern/pattern.h"

/* In canonical numbering. */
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

pattern_id pattern_from_digits(const char *pairs, bool directed)
{
    pattern_id pattern = {0};
    for (size_t i = 0; i < strlen(pairs); i += 3) {
        unsigned from = (unsigned)(pairs[i] - '0');
        unsigned to = (unsigned)(pairs[i + 1] - '0');
        pattern.arcs |= directed ? arc_bit(from, to) : edge_bits(from, to);
        pattern.size = max_u32(pattern.size, max_u32(from, to) + 1);
    }
    return pattern;
}

const char *pattern_name(const pattern_id *pattern)
{
    for (size_t i = 0; i < ARRAY_LENGTH(named_patterns) && pattern->size <= 5; i++) {
        if (pattern_from_digits(named_patterns[i].edges, false).arcs == pattern->arcs) {
            return named_patterns[i].name;
        }
    }
    return "";
}

pattern_id pattern_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(named_patterns); i++) {
        if (!strcmp(name, named_patterns[i].name)) {
            return pattern_from_digits(named_patterns[i].edges, false);
        }
    }
    return (pattern_id){0};
}

/* Holland and Leinhardt's names: the numbers of mutual, one-way and empty pairs, and a letter for the shape.
 */
const char *triad_name(const pattern_id *pattern)
{
    static const struct {
        const char *name, *arcs;
    } triads[] = {
        {"021D", "01 02"},
        {"021U", "10 20"},
        {"021C", "10 02"},
        {"111D", "01 10 20"},
        {"111U", "01 10 02"},
        {"030T", "01 02 12"},
        {"030C", "01 12 20"},
        {"201", "01 10 02 20"},
        {"120D", "01 02 12 21"},
        {"120U", "10 20 12 21"},
        {"120C", "10 02 12 21"},
        {"210", "01 10 02 20 12"},
        {"300", "01 10 02 20 12 21"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(triads) && pattern->size == 3; i++) {
        pattern_id triad = pattern_from_digits(triads[i].arcs, true);
        if (pattern_canonical(&triad).arcs == pattern->arcs) {
            return triads[i].name;
        }
    }
    return "";
}
