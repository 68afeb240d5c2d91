#include "machine.h"

#include <inttypes.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"
#include "prims/control_groups.h"

enum { VALUE_SIZE = 64, SETTINGS_SIZE = 4096 };

/* Of gmine_find_devices(). */
enum { DEVICE_COLUMN = 0, MEMORY_COLUMN = 2, UUID_COLUMN = 6 };

/* What a rank would use. A GPU goes by its UUID, since a scheduler may show each rank its own as cuda:0. */
typedef struct {
    cpu_set_t cores;
    group_limits limits;
    char gpu[VALUE_SIZE];
} claim;

typedef struct {
    gmine_context *context;
    bool quiet;
    char settings[SETTINGS_SIZE];
    gmine_table *gpus;
    size_t gpu_row;
    claim own;
    unsigned core_sharers, quota_sharers, gpu_sharers; /* With this rank. */
    int has_shared_gpu;                                /* Whether any rank of the machine would share one. */
} machine;

static gmine_status read_settings(machine *m)
{
    FILE *stream = fmemopen(m->settings, sizeof m->settings - 1, "w");
    gmine_status status = gmine_context_write_config(m->context, stream);
    if (stream) {
        (void)fclose(stream);
    }
    return status;
}

/* Whether the settings have a line that starts so. */
static bool is_set(const machine *m, const char *start)
{
    for (const char *line = m->settings; line; line = strchr(line, '\n')) {
        line += strspn(line, "\n ");
        if (!strncmp(line, start, strlen(start))) {
            return true;
        }
    }
    return false;
}

static const char *gpu_cell(const machine *m, size_t column, char scratch[GMINE_SCRATCH_SIZE])
{
    return gmine_table_text(m->gpus, m->gpu_row, column, scratch);
}

/* The one that the user names, or else the next in turn. One that is missing is for the load to report. */
static gmine_status claim_gpu(machine *m, int local_rank)
{
    gmine_status status = is_set(m, "device: cpu") ? GMINE_OK : gmine_find_devices(m->context, &m->gpus);
    size_t count = gmine_table_row_count(m->gpus);
    bool is_named = is_set(m, "device: cuda:");
    char scratch[GMINE_SCRATCH_SIZE];
    for (m->gpu_row = 0; m->gpu_row < count; m->gpu_row++) {
        char line[VALUE_SIZE];
        (void)snprintf(line, sizeof line, "device: %s ", gpu_cell(m, DEVICE_COLUMN, scratch));
        if (is_named ? is_set(m, line) : m->gpu_row == (size_t)local_rank % count) {
            (void)snprintf(m->own.gpu, sizeof m->own.gpu, "%s", gpu_cell(m, UUID_COLUMN, scratch));
            break;
        }
    }
    return status;
}

/* Ranks tell their claims in turn, which needs no memory that one of them could fail to get. */
static void count_sharers(machine *m, MPI_Comm neighbours)
{
    int size = 0;
    MPI_Comm_size(neighbours, &size);
    for (int rank = 0; rank < size; rank++) {
        claim other = m->own;
        MPI_Bcast(&other, sizeof other, MPI_BYTE, rank, neighbours);
        CPU_AND(&other.cores, &other.cores, &m->own.cores);
        m->core_sharers += CPU_COUNT(&other.cores) > 0;
        m->quota_sharers += other.limits.quota_group == m->own.limits.quota_group;
        m->gpu_sharers += !strcmp(other.gpu, m->own.gpu);
    }
    m->has_shared_gpu = *m->own.gpu && m->gpu_sharers > 1;
    MPI_Allreduce(MPI_IN_PLACE, &m->has_shared_gpu, 1, MPI_INT, MPI_LOR, neighbours);
}

static gmine_status set_part(const machine *m, unsigned sharers, const char *shared, const char *key,
                             uint64_t amount, const char *unit)
{
    char value[VALUE_SIZE];
    (void)snprintf(value, sizeof value, "%" PRIu64 "%s", amount ? amount : 1, unit);
    if (!m->quiet) {
        say("%u ranks share %s; %s is %s for each", sharers, shared, key, value);
    }
    return gmine_context_set(m->context, key, value);
}

static gmine_status take_cores(const machine *m)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment. */
    if (!is_set(m, "threads: auto") || getenv("OMP_NUM_THREADS")) {
        return GMINE_OK;
    }
    uint64_t cores = (uint64_t)CPU_COUNT(&m->own.cores) / (m->core_sharers ? m->core_sharers : 1);
    uint64_t quota = m->own.limits.cores / m->quota_sharers;
    if (quota < cores) {
        return m->quota_sharers < 2 ? GMINE_OK
                                    : set_part(m, m->quota_sharers, "a CPU quota", "threads", quota, "");
    }
    return m->core_sharers < 2 ? GMINE_OK : set_part(m, m->core_sharers, "cores", "threads", cores, "");
}

/* Left alone, each rank would plan for all the memory that is free when it starts. */
static gmine_status take_gpu_memory(const machine *m, const char *device)
{
    const uint64_t mib_for_cuda_itself = 1024;
    uint64_t bytes = 0;
    if (m->gpu_sharers < 2 || !is_set(m, "device_budget: auto") ||
        gmine_table_u64(m->gpus, m->gpu_row, MEMORY_COLUMN, &bytes)) {
        return GMINE_OK;
    }
    uint64_t mib = (bytes >> 20) * 9 / 10 / m->gpu_sharers;
    mib -= mib > 2 * mib_for_cuda_itself ? mib_for_cuda_itself : mib / 2;
    return set_part(m, m->gpu_sharers, device, "memory.device_budget", mib, "MiB");
}

/* With `auto`, more ranks than GPUs are taken to be meant for the cores. */
static gmine_status take_gpu(const machine *m)
{
    char scratch[GMINE_SCRATCH_SIZE];
    if (!*m->own.gpu) {
        return GMINE_OK;
    }
    bool may_use_cpu = is_set(m, "device: auto") && is_set(m, "mode: auto");
    if (may_use_cpu && m->has_shared_gpu) {
        return gmine_context_set(m->context, "device", "cpu");
    }
    const char *device = gpu_cell(m, DEVICE_COLUMN, scratch);
    gmine_status status = gmine_context_set(m->context, "device", device);
    if (!status && may_use_cpu && gmine_start_device(m->context) == GMINE_ERROR_DEVICE) {
        say("running on the CPU (%s)", gmine_context_error(m->context));
        return gmine_context_set(m->context, "device", "cpu");
    }
    return status ? status : take_gpu_memory(m, device);
}

int take_part_of_machine(gmine_context *context, bool quiet)
{
    machine m = {.context = context, .quiet = quiet, .own.limits = read_group_limits("")};
    MPI_Comm neighbours;
    int local_rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
    MPI_Comm_rank(neighbours, &local_rank);
    (void)sched_getaffinity(0, sizeof m.own.cores, &m.own.cores);
    gmine_status status = read_settings(&m);
    status = status ? status : claim_gpu(&m, local_rank);
    count_sharers(&m, neighbours);
    MPI_Comm_free(&neighbours);
    status = status ? status : take_cores(&m);
    status = status ? status : take_gpu(&m);
    gmine_table_free(m.gpus);
    return exit_status_of(context, status);
}
