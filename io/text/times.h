/* Times and spans as users write them, without any rounding. */
#pragma once

#include "engine/graph/attributes/events.h"
#include "io/text/text.h"

/* A number, or an ISO 8601 date or time, which becomes seconds from 1970. Sets all but the place, and returns
 * NULL or what is wrong. */
const char *parse_time(span text, bool decimal_comma, row_time *time);

/* Where blanks separate the fields, a clock and a zone are fields of their own. Gives the cell with them. */
span extend_over_blanks(span cell, span line);

/* For messages, by time_kind. */
extern const char *const time_kind_phrases[];

/* A number that is not negative, perhaps with a unit such as h, which makes it seconds. */
bool parse_span(span text, row_time *length);

/* The whole ticks in a span, or those of the last event if that is fewer. */
count128 ticks_in_span(row_time length, const event_table *events);

enum { TIME_TEXT_SIZE = 80 };

/* A time with a zone is written in UTC. */
const char *event_time_text(const event_table *events, uint64_t event, char text[TIME_TEXT_SIZE]);
