/* The entries of cpu_backend; backend.h says what each does. */
#pragma once

#include "cpu_backend.h"

gmine_status cpu_count_triangles(gmine_graph *graph, count128 *triangles);
gmine_status cpu_sum_edge_terms(gmine_graph *graph, edge_terms *sums, count128 *four_cliques);
gmine_status cpu_count_four_cycles(gmine_graph *graph, count128 *cycles);
