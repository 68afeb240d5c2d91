#include "cuda_backend.h"

#include "backend.h"

extern const struct triangle_operators cuda_triangles;
extern const struct cycle_operators cuda_cycles;

const backend cuda_backend = {
    .triangles = &cuda_triangles,
    .cycles = &cuda_cycles,
};
