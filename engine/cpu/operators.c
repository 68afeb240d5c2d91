#include "operators.h"

const backend cpu_backend = {
    .count_triangles = cpu_count_triangles,
    .sum_edge_terms = cpu_sum_edge_terms,
    .count_four_cycles = cpu_count_four_cycles,
};
