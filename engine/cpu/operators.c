#include "engine/graph/back_ends.h"

#include "engine/graph/operator.h"

extern const struct plan_operators cpu_plans;
extern const struct triangle_operators cpu_triangles;
extern const struct clique_operators cpu_cliques;
extern const struct expansion_operators cpu_expansion;
extern const struct wedge_operators cpu_wedges;
extern const struct graphlet_operators cpu_graphlets;
extern const struct support_operators cpu_supports;
extern const struct copy_operators cpu_copies;

const backend cpu_backend = {
    .plans = &cpu_plans,
    .triangles = &cpu_triangles,
    .cliques = &cpu_cliques,
    .expansion = &cpu_expansion,
    .wedges = &cpu_wedges,
    .graphlets = &cpu_graphlets,
    .supports = &cpu_supports,
    .copies = &cpu_copies,
};
