#include "io/layout/headings.h"

#include "io/text/fields.h"

static const char *const end_words[][2] = {{"source", "target"},
                                           {"source", "destination"},
                                           {"source", "dest"},
                                           {"src", "dst"},
                                           {"src", "dest"},
                                           {"src", "tgt"},
                                           {"from", "to"},
                                           {"pre", "post"},
                                           {"presynaptic", "postsynaptic"},
                                           {"origin", "destination"},
                                           {"sender", "receiver"},
                                           {"ego", "alter"},
                                           {"bait", "prey"},
                                           {"parent", "child"},
                                           {"citing", "cited"},
                                           {"follower", "followee"},
                                           {"user", "item"}};

static const char *const weak_words[][2] = {{"start", "end"}};

static const char *const unusual_words[][2] = {{"u", "v"},
                                               {"i", "j"},
                                               {"tail", "head"},
                                               {"head", "tail"},
                                               {"orig", "dest"},
                                               {"origin", "dest"},
                                               {"caller", "callee"},
                                               {"payer", "payee"},
                                               {"sender", "recipient"},
                                               {"subject", "object"},
                                               {"s", "t"}};

static const char *const numbered_words[][2] = {{"1", "2"}, {"a", "b"}};

static const char *const vertex_words[] = {"node",   "vertex", "v",      "id",     "name",   "protein",
                                           "gene",   "symbol", "user",   "person", "author", "interactor",
                                           "nodeid", "item",   "entity", "actor",  NULL};

static const char *const *const words_by_sense[] = {
    [HEADS_VERTEX] = vertex_words,
    [HEADS_WEIGHT] = (const char *const[]){"weight", "weights", NULL},
    [HEADS_AMOUNT] = (const char *const[]){"weight", "weights", "w", "wt", "value", "score", "count",
                                           "strength", "amount", "rating", NULL},
    [HEADS_TIME] =
        (const char *const[]){"time", "timestamp", "date", "datetime", "year", "onset", "terminus", NULL},
    [HEADS_KEY] = (const char *const[]){"id", "key", "index", "type", "layer", NULL},
};

static const char *const kinds_of_thing[] = {
    "user",  "customer", "item",    "product", "movie", "book", "song", "track", "artist",  "author",
    "paper", "actor",    "student", "course",  "group", "tag",  "drug", "gene",  "disease", NULL};

static bool starts_word(span text, size_t at)
{
    return !at || at == text.length || !is_letter(text.start[at - 1]) || !is_letter(text.start[at]) ||
           (is_capital(text.start[at]) && !is_capital(text.start[at - 1]));
}

/* The position in `words` of the heading's first word that is among them, or -1. */
static int find_word_of(span heading, const char *const *words)
{
    for (size_t start = 0, end = 1; end <= heading.length; end++) {
        for (int i = 0; starts_word(heading, end) && words[i]; i++) {
            if (span_matches((span){heading.start + start, end - start}, span_of(words[i]))) {
                return i;
            }
        }
        start = starts_word(heading, end) ? end : start;
    }
    return -1;
}

bool heading_means(span heading, heading_sense sense)
{
    return find_word_of(heading, words_by_sense[sense]) >= 0;
}

/* Whether the headings are the two words with the same text around them. `around` gets that text. */
static bool differ_by(span first, span second, const char *const words[2], span around[2])
{
    span a = span_of(words[0]);
    span b = span_of(words[1]);
    for (size_t at = 0; first.length + b.length == second.length + a.length && at + a.length <= first.length;
         at++) {
        around[0] = (span){first.start, at};
        around[1] = span_after(first, at + a.length);
        if (span_starts_with(span_after(first, at), a) && span_starts_with(span_after(second, at), b) &&
            starts_word(first, at) && starts_word(first, at + a.length) &&
            span_starts_with(second, around[0]) && span_ends_with(second, around[1])) {
            return true;
        }
    }
    return false;
}

#define DIFFER_BY_ANY(first, second, pairs, around)                                                          \
    differ_by_any(first, second, pairs, ARRAY_LENGTH(pairs), around)

static bool differ_by_any(span first, span second, const char *const (*pairs)[2], size_t count,
                          span around[2])
{
    while (count && !differ_by(first, second, pairs[count - 1], around)) {
        count--;
    }
    return count != 0;
}

static span without_ending(span text, bool (*belongs)(char))
{
    while (text.length && belongs(text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

static bool is_joiner(char byte)
{
    return is_one_of(byte, "_ .-");
}

static bool are_numbered(span first, span second, span *stem)
{
    span around[2];
    bool numbered =
        DIFFER_BY_ANY(first, second, numbered_words, around) && around[0].length && !around[1].length;
    *stem = numbered ? without_ending(around[0], is_joiner) : first;
    return numbered;
}

static bool has_neo4j_ends(span first, span second)
{
    return span_starts_with(first, span_of(":START_ID")) && span_starts_with(second, span_of(":END_ID"));
}

pair_strength strength_of_pair(span first, span second)
{
    enum { LONGEST_HEADING = 200 };
    span around[2];
    span stem;
    if (!first.length || first.length > LONGEST_HEADING) {
        return PAIR_NONE;
    }
    if (has_neo4j_ends(first, second)) {
        return PAIR_BARE;
    }
    if (DIFFER_BY_ANY(first, second, end_words, around)) {
        /* Words in the middle of a text are as often prose. */
        pair_strength strength = around[0].length || around[1].length ? PAIR_WITHIN : PAIR_BARE;
        strength = around[0].length && around[1].length ? PAIR_UNUSUAL : strength;
        return heading_means(first, HEADS_TIME) ? PAIR_WEAK : strength;
    }
    if (DIFFER_BY_ANY(first, second, weak_words, around)) {
        return around[0].length && around[1].length ? PAIR_ALIKE : PAIR_WEAK;
    }
    if (are_numbered(first, second, &stem)) {
        return span_is_among(stem, vertex_words) ? PAIR_NUMBERED : PAIR_ALIKE;
    }
    if (DIFFER_BY_ANY(first, second, unusual_words, around)) {
        return PAIR_UNUSUAL;
    }
    /* pandas numbers a heading that comes again. */
    bool again =
        span_starts_with(second, first) &&
        (first.length == second.length || span_equals(span_after(second, first.length), span_of(".1")));
    return again ? PAIR_ALIKE : PAIR_NONE;
}

pair_strength find_end_headings(span line, char separator, const uint64_t *holds_ids, size_t columns[2],
                                bool *tied)
{
    span headings[MAX_HEADINGS];
    size_t count = 0;
    field_reader reader = fields_of(line, separator);
    for (field next; count < MAX_HEADINGS && next_field(&reader, &next); count++) {
        headings[count] = next.text;
    }
    unsigned best = 0;
    bool has_equal = false;
    for (size_t i = 0; i < count * count; i++) {
        size_t first = i / count;
        size_t second = i % count;
        pair_strength strength =
            first == second ? PAIR_NONE : strength_of_pair(headings[first], headings[second]);
        bool of_ids =
            !holds_ids || first >= 64 || second >= 64 || (*holds_ids >> first & *holds_ids >> second & 1);
        unsigned score =
            strength > PAIR_ALIKE && (of_ids || strength != PAIR_UNUSUAL) ? 2 * strength + of_ids : 0;
        has_equal |= score && score == best && (first != columns[1] || second != columns[0]);
        if (score > best) {
            best = score;
            has_equal = false;
            columns[0] = first;
            columns[1] = second;
        }
    }
    if (tied) {
        *tied = has_equal;
    }
    return (pair_strength)(best / 2);
}

bool name_two_kinds(span first, span second)
{
    if (has_neo4j_ends(first, second)) {
        return !span_equals(span_after(first, strlen(":START_ID")), span_after(second, strlen(":END_ID")));
    }
    int kinds[2] = {find_word_of(first, kinds_of_thing), find_word_of(second, kinds_of_thing)};
    return kinds[0] >= 0 && kinds[1] >= 0 && kinds[0] != kinds[1];
}

bool continues_numbering(span heading, span id)
{
    if (!heading.length || !id.length) {
        return false;
    }
    span stem = {heading.start, heading.length - 1};
    bool numbered = is_digit(heading.start[stem.length]);
    return span_equals(stem, numbered ? without_ending(id, is_digit) : (span){id.start, id.length - 1});
}

static bool holds_column_word(span text)
{
    bool holds = heading_means(text, HEADS_VERTEX) ||
                 find_word_of(text, (const char *const[]){"start", "end", NULL}) >= 0;
    for (size_t i = 0; i < ARRAY_LENGTH(end_words); i++) {
        holds |= find_word_of(text, (const char *const[]){end_words[i][0], end_words[i][1], NULL}) >= 0;
    }
    return holds && !is_digit(span_end(text)[-1]);
}

bool hints_at_headings(span first, span second)
{
    span stem;
    return are_numbered(first, second, &stem) || holds_column_word(first) || holds_column_word(second);
}

bool is_index_heading(span heading)
{
    return !heading.length || span_starts_with(heading, span_of("Unnamed: 0"));
}

bool find_heading(span line, char separator, span heading, size_t *column)
{
    /* A heading in the same letter case comes first. */
    for (unsigned pass = 0; pass < 2; pass++) {
        field_reader reader = fields_of(line, separator);
        field next;
        for (*column = 0; next_field(&reader, &next); ++*column) {
            if ((pass ? span_matches : span_equals)(next.text, heading)) {
                return true;
            }
        }
    }
    return false;
}
