#include "cpu_backend.h"

#include "backend.h"

extern const struct triangle_operators cpu_triangles;
extern const struct cycle_operators cpu_cycles;

const backend cpu_backend = {
    .triangles = &cpu_triangles,
    .cycles = &cpu_cycles,
};
