#include "io/pattern/event_notation.h"

#include "io/text/fields.h"
#include "io/text/numbers.h"
#include "io/text/unicode.h"

static const char malformed[] =
    "write arcs in the order of time, as in 0>1,1>2,2>0, or a name such as 5-cycle or 4-path";
static const char too_many[] = "a temporal pattern has at most 10 events";

/* Each returns what is wrong, or NULL. */

static const char *add_arc(event_pattern *pattern, uint64_t from, uint64_t to)
{
    if (pattern->event_count == MAX_PATTERN_EVENTS) {
        return too_many;
    }
    if (from == to) {
        return "an event joins two different vertices";
    }
    unsigned roles = pattern->role_count + (unsigned)(from == pattern->role_count);
    roles += to == roles;
    if (from > pattern->role_count || to >= roles) {
        return "number the vertices from 0 as they first appear";
    }
    pattern->role_count = (uint8_t)roles;
    pattern->arcs[pattern->event_count++] = arc_between((unsigned)from, (unsigned)to);
    return NULL;
}

static const char *add_shape(event_pattern *pattern, span size, bool is_closed)
{
    uint64_t vertices = 0;
    const char *problem =
        parse_whole(size, &vertices) && vertices > 1 ? NULL : "a cycle or path has 2 vertices or more";
    for (uint64_t from = 0; !problem && from < vertices - !is_closed; from++) {
        problem = add_arc(pattern, from, (from + 1) % vertices);
    }
    return problem;
}

static const char *add_chain(event_pattern *pattern, span chain)
{
    field_reader reader = fields_of(chain, '>');
    uint64_t from = 0;
    unsigned count = 0;
    const char *problem = NULL;
    for (field next; !problem && next_field(&reader, &next); count++) {
        uint64_t to = 0;
        if (!parse_whole(next.text, &to)) {
            return malformed;
        }
        problem = count ? add_arc(pattern, from, to) : NULL;
        from = to;
    }
    return count < 2 ? malformed : problem;
}

static bool is_connected(const event_pattern *pattern)
{
    unsigned reached = 1;
    for (unsigned i = 0; i < (unsigned)pattern->event_count * pattern->event_count; i++) {
        role_arc arc = pattern->arcs[i % pattern->event_count];
        unsigned ends = 1U << arc.from | 1U << arc.to;
        reached |= reached & ends ? ends : 0;
    }
    return reached == (1U << pattern->role_count) - 1;
}

static const char *add_arcs(event_pattern *pattern, span text)
{
    span name = field_at(text, '-', 1);
    bool is_cycle = span_matches(name, span_of("cycle"));
    if ((is_cycle || span_matches(name, span_of("path"))) && count_fields(text, '-') == 2) {
        return add_shape(pattern, field_at(text, '-', 0), is_cycle);
    }
    field_reader reader = fields_of(text, ',');
    const char *problem = NULL;
    for (field next; !problem && next_field(&reader, &next);) {
        problem = add_chain(pattern, next.text);
    }
    return problem || pattern->event_count ? problem : malformed;
}

gmine_status read_event_pattern(gmine_context *context, const char *text, event_pattern *pattern)
{
    *pattern = (event_pattern){0};
    const char *problem = add_arcs(pattern, span_trim(span_of(text)));
    if (!problem && !is_connected(pattern)) {
        problem = "the pattern must be connected";
    }
    return problem ? SET_ERROR(context, GMINE_ERROR_ARGUMENT, "pattern %s: %s",
                               excerpt_of(span_of(text)).text, problem)
                   : GMINE_OK;
}

const char *event_pattern_text(const event_pattern *pattern, char text[EVENT_PATTERN_TEXT_SIZE])
{
    size_t length = 0;
    for (const role_arc *arc = pattern->arcs; arc < pattern->arcs + pattern->event_count; arc++) {
        length += (size_t)snprintf(text + length, EVENT_PATTERN_TEXT_SIZE - length, "%s%u>%u",
                                   length ? "," : "", arc->from, arc->to);
    }
    return text;
}
