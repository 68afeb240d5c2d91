/* A size_range that may also be `all`. */
#pragma once

#include "api/options/value_types.h"

extern const value_type clique_sizes_type;
