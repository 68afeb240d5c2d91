#include "engine/runtime/host_limits.h"

#include <stdlib.h>
#include <unistd.h>

#include "prims/control_groups.h"
#include "prims/integers.h"

/* NULL unless the program has brought an OpenMP runtime. */
int omp_get_num_places(void) __attribute__((weak));
int omp_get_place_num_procs(int place) __attribute__((weak));
void omp_get_place_proc_ids(int place, int *cores) __attribute__((weak));

static const char *variable(const char *name)
{
    return getenv(name); /* NOLINT(concurrency-mt-unsafe): the library never changes the environment. */
}

/* A list, as for nested regions, gives its first number. */
static uint64_t number_in(const char *name, uint64_t otherwise)
{
    const char *text = variable(name);
    long number = text ? strtol(text, NULL, 10) : 0;
    return number > 0 ? (uint64_t)number : otherwise;
}

static void read_openmp_places(cpu_set_t *all)
{
    bool may_bind = variable("OMP_PROC_BIND") || variable("OMP_PLACES") || variable("GOMP_CPU_AFFINITY");
    for (int place = 0; may_bind && omp_get_num_places && place < omp_get_num_places(); place++) {
        int cores[CPU_SETSIZE];
        int count = omp_get_place_num_procs(place);
        if (count <= CPU_SETSIZE) {
            omp_get_place_proc_ids(place, cores);
            for (int i = 0; i < count; i++) {
                CPU_SET((size_t)cores[i], all);
            }
        }
    }
}

host_limits read_host_limits(const char *root)
{
    group_limits groups = read_group_limits(root);
    host_limits limits = {0};
    limits.bytes = min_u64((uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE), groups.bytes);
    read_openmp_places(&limits.openmp_places);
    cpu_set_t allowed = limits.openmp_places;
    /* The call fails on a machine with more cores than a set holds. */
    bool is_known = CPU_COUNT(&allowed) || !sched_getaffinity(0, sizeof allowed, &allowed);
    long cores = is_known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    limits.cores = (unsigned)min_u64(cores > 0 ? (uint64_t)cores : 1, groups.cores);
    uint64_t most = min_u64(number_in("OMP_THREAD_LIMIT", MAX_THREADS), MAX_THREADS);
    limits.threads = (unsigned)min_u64(number_in("OMP_NUM_THREADS", limits.cores), most);
    return limits;
}
