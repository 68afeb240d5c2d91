/* Parses the rest of a source on all threads. */
#pragma once

#include "io/rows/chunk_parser.h"
#include "io/text/text_source.h"

/* Of several bad lines, the first is the one reported. Adds to `findings`. */
gmine_status parse_rows(text_source *source, const row_layout *layout, row_store *store,
                        row_findings *findings);
