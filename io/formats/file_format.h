/* Tells a file's format from its start, or else from its name. */
#pragma once

#include "io/read_graph.h"
#include "io/text/text_source.h"

/* Refuses by name what is not text at all, and with `text_too` the text formats that have no reader. */
gmine_status refuse_unsupported(const text_source *source, bool text_too);

/* Refuses a file that is named .gmg but does not start as one, such as one cut down to nothing. */
gmine_status refuse_false_stored(const text_source *source);

gmine_status choose_format(const text_source *source, const input_options *options, input_format *format);

bool is_matrix_market_banner(span line);

/* Whether the line's first field is this letter alone. */
bool has_tag(span line, char tag);
