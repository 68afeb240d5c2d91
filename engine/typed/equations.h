/* From what the typed passes count to the census. Both work on a merged list, in place. */
#pragma once

#include "engine/packed/packed_list.h"

/* A pattern's row has a multiple of its own induced copies, and some copies of denser patterns. */
gmine_status solve_for_induced(work_unit work, packed_list *census);

gmine_status induced_to_non_induced(work_unit work, packed_list *census);
