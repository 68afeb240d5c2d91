#include "api/options/clique_sizes.h"

#include <strings.h>

static bool parse(const char *text, const char *const *choices, void *field)
{
    if (strcasecmp(text, "all")) {
        return sizes_type.parse(text, choices, field);
    }
    *(size_range *)field = (size_range){3, GMINE_ALL_SIZES};
    return true;
}

const value_type clique_sizes_type = {.expected = "a size such as 4, a rising range such as 3-6, or all",
                                      .parse = parse};
