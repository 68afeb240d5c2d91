#include "io/formats/declaring_comments.h"

#include "io/text/fields.h"
#include "io/text/numbers.h"

enum { INSPECTED_LINES = 1000 };

static bool word_is(span line, size_t column, const char *word)
{
    return span_matches(field_at(line, ' ', column), span_of(word));
}

list_declarations read_declaring_comments(const text_source *source)
{
    static const char *const structures[] = {"sym", "asym", "bip", NULL};
    static const char *const never_negative[] = {"unweighted", "positive", NULL};
    span rest = source->unread;
    span first = rest.length ? take_line(&rest) : rest;
    bool is_konect = word_is(first, 0, "%") && span_is_among(field_at(first, ' ', 1), structures);
    list_declarations declared = {is_konect, is_konect && word_is(first, 1, "sym"),
                                  is_konect && word_is(first, 1, "bip"),
                                  .removes_edges = is_konect && word_is(first, 2, "dynamic")};
    /* Some files that remove edges do not say so, but then a sign can mean nothing else. */
    bool signs_remove = is_konect && span_is_among(field_at(first, ' ', 2), never_negative);
    rest = source->unread;
    for (uint64_t number = 1; rest.length && number <= INSPECTED_LINES; number++) {
        span line = take_line(&rest);
        if (!is_ignored_line(line, ' ', "#%") && !signs_remove) {
            break;
        }
        bool konect_counts = is_konect && number == 2 && word_is(line, 0, "%");
        bool snap_counts = word_is(line, 0, "#") && word_is(line, 1, "Nodes:") && word_is(line, 3, "Edges:");
        if ((konect_counts || snap_counts) &&
            parse_whole(field_at(line, ' ', konect_counts ? 1 : 4), &declared.row_count)) {
            declared.count_line = source->lines_read + number;
        }
        declared.removes_edges |= signs_remove && (word_is(line, 2, "-1") || word_is(line, 2, "+1"));
    }
    return declared;
}
