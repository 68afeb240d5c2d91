#include "io/layout/headings.h"

#include "io/text/fields.h"

enum { MAX_HEADINGS = 256 };

static const char *const end_words[][2] = {
    {"source", "target"}, {"source", "destination"}, {"source", "dest"},
    {"src", "dst"},       {"src", "dest"},           {"src", "tgt"},
    {"from", "to"},       {"pre", "post"},           {"presynaptic", "postsynaptic"},
    {"start", "end"},     {"origin", "destination"}, {"sender", "receiver"},
    {"ego", "alter"},     {"bait", "prey"},          {"parent", "child"},
    {"citing", "cited"},  {"follower", "followee"},  {"user", "item"}};

static const char *const numbered_words[][2] = {{"1", "2"}, {"a", "b"}};

static const char *const vertex_words[] = {"node",   "vertex", "v",      "id",     "name",   "protein",
                                           "gene",   "symbol", "user",   "person", "author", "interactor",
                                           "nodeid", "item",   "entity", "actor",  NULL};

static bool starts_word(span text, size_t at)
{
    return !at || at == text.length || !is_letter(text.start[at - 1]) || !is_letter(text.start[at]) ||
           (is_capital(text.start[at]) && !is_capital(text.start[at - 1]));
}

/* Whether the headings are the two words with the same text around them: `rest`, after or before. */
static bool differ_by(span first, span second, const char *const words[2], span *rest)
{
    span a = span_of(words[0]);
    span b = span_of(words[1]);
    if (first.length < a.length || first.length + b.length != second.length + a.length) {
        return false;
    }
    size_t shared = first.length - a.length;
    *rest = span_after(first, a.length);
    if (span_starts_with(first, a) && span_starts_with(second, b) && span_ends_with(second, *rest) &&
        starts_word(first, a.length)) {
        return true;
    }
    *rest = (span){first.start, shared};
    return span_ends_with(first, a) && span_ends_with(second, b) && span_starts_with(second, *rest) &&
           starts_word(first, shared);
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
    for (size_t i = 0; i < ARRAY_LENGTH(numbered_words); i++) {
        if (differ_by(first, second, numbered_words[i], stem) && stem->length && stem->start == first.start) {
            *stem = without_ending(*stem, is_joiner);
            return true;
        }
    }
    return false;
}

/* Higher for a surer sign: the bare words, then words within longer headings, then numbered headings. */
static unsigned pair_strength(span first, span second)
{
    span rest;
    for (size_t i = 0; i < ARRAY_LENGTH(end_words); i++) {
        if (differ_by(first, second, end_words[i], &rest)) {
            /* Start and end are as often times, so they never outrank another pair. */
            return strcmp(end_words[i][0], "start") ? 3U + !rest.length : 1;
        }
    }
    return are_numbered(first, second, &rest) && span_is_among(rest, vertex_words) ? 2 : 0;
}

headings_match find_end_headings(span line, char separator, size_t columns[2])
{
    span headings[MAX_HEADINGS];
    size_t count = 0;
    field_reader reader = fields_of(line, separator);
    for (field next; count < MAX_HEADINGS && next_field(&reader, &next); count++) {
        headings[count] = next.text;
    }
    unsigned best = 0;
    size_t ties = 0;
    for (size_t i = 0; i < count * count; i++) {
        unsigned strength = pair_strength(headings[i / count], headings[i % count]);
        ties += strength == best;
        if (strength > best) {
            best = strength;
            ties = 0;
            columns[0] = i / count;
            columns[1] = i % count;
        }
    }
    if (!best) {
        return HEADINGS_NONE;
    }
    if (ties && columns[0] + columns[1] > 1) {
        return HEADINGS_AMBIGUOUS;
    }
    return best == 2 ? HEADINGS_NUMBERED : HEADINGS_FOUND;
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

static bool is_column_word(span word)
{
    for (size_t i = 0; i < 2 * ARRAY_LENGTH(end_words); i++) {
        if (span_matches(word, span_of(end_words[i / 2][i % 2]))) {
            return true;
        }
    }
    return span_is_among(word, vertex_words);
}

static bool holds_column_word(span text)
{
    for (size_t start = 0, end = 1; end <= text.length; end++) {
        if (starts_word(text, end)) {
            if (is_column_word((span){text.start + start, end - start})) {
                return true;
            }
            start = end;
        }
    }
    return false;
}

bool hints_at_headings(span first, span second)
{
    span stem;
    return are_numbered(first, second, &stem) ||
           (holds_column_word(first) && !is_digit(span_end(first)[-1])) ||
           (holds_column_word(second) && !is_digit(span_end(second)[-1]));
}

bool is_index_heading(span heading)
{
    return !heading.length || span_equals(heading, span_of("Unnamed: 0"));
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
