/* Patterns as users read and write them. */
#pragma once

#include "context.h"
#include "pattern_id.h"

/* Enough for all 56 arcs. */
enum { PATTERN_TEXT_SIZE = 56 * 4 };

/* "0-1,0-2,1-2", or "0>1,1>2". */
void pattern_text(const pattern_id *pattern, bool directed, char text[PATTERN_TEXT_SIZE]);

/* The usual name of an undirected pattern of up to 5 vertices; otherwise "". */
const char *pattern_name(const pattern_id *pattern);
