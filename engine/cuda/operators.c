#include "engine/runtime/device_choice.h"

#include "engine/graph/operator.h"

extern const struct plan_operators cuda_plans;
extern const struct triangle_operators cuda_triangles;
extern const struct clique_operators cuda_cliques;
extern const struct expansion_operators cuda_expansion;
extern const struct wedge_operators cuda_wedges;
extern const struct graphlet_operators cuda_graphlets;
extern const struct support_operators cuda_supports;
extern const struct copy_operators cuda_copies;

const backend cuda_backend = {
    .plans = &cuda_plans,
    .triangles = &cuda_triangles,
    .cliques = &cuda_cliques,
    .expansion = &cuda_expansion,
    .wedges = &cuda_wedges,
    .graphlets = &cuda_graphlets,
    .supports = &cuda_supports,
    .copies = &cuda_copies,
};
