/* All connected patterns of a size, and how counts of induced and of non-induced copies convert. */
#pragma once

#include "engine/pattern/tally.h"

/* Gives every connected unlabelled pattern of this size a row. */
gmine_status catalogue_add(gmine_context *context, unsigned size, bool directed, pattern_tally *tally);

/* Each needs the complete census of a size, in canonical form, and converts it in place. */
gmine_status census_to_induced(gmine_context *context, bool directed, pattern_tally *census);
gmine_status census_to_non_induced(gmine_context *context, bool directed, pattern_tally *census);
