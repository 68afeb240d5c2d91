/* Temporal patterns as text: arcs in the order of time, such as 0>1,1>2,2>0. */
#pragma once

#include "engine/pattern/event_pattern.h"
#include "engine/runtime/context.h"

/* Also takes K-cycle and K-path, and chains such as 0>1>2>0. */
gmine_status read_event_pattern(gmine_context *context, const char *text, event_pattern *pattern);

enum { EVENT_PATTERN_TEXT_SIZE = 8 * MAX_PATTERN_EVENTS };

const char *event_pattern_text(const event_pattern *pattern, char text[EVENT_PATTERN_TEXT_SIZE]);
