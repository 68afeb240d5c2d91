#include "engine/graph/stream/room.h"

#include <inttypes.h>
#include <math.h>

#include "engine/graph/back_ends.h"
#include "engine/graph/memory/graph_image.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

/* The time grows with the square of the number of ranges. */
enum { MOST_RANGES = 1024 };

/* Keeps the arcs of a range within 32 bits. */
static const uint64_t most_room = (uint64_t)1 << 36;

static bool is_split(const cuda_graph_state *state)
{
    return state->mode == MEMORY_COMBINED && state->device_share < 1;
}

static bool lacks_memory(const gmine_graph *graph, needs_in_place needs)
{
    if (!ON_GPU(graph)) {
        uint64_t uncharged = graph->image ? graph->image->uncharged_bytes : 0;
        return uncharged + needs.host_bytes > host_bytes_left(graph->context);
    }
    cuda_graph_state state = cuda_state_of(graph);
    bool may_use_host = state.may_spill || state.mode == MEMORY_COMBINED;
    return lists_are_on_host(graph) || is_split(&state) ||
           (may_use_host && needs.device_bytes > state.bytes_for_jobs / 4 * 3);
}

static gmine_status refuse(const gmine_graph *graph, uint64_t needed, uint64_t left)
{
    const char *side = ON_GPU(graph) ? "device" : "host";
    return SET_ERROR(graph->context, GMINE_ERROR_MEMORY,
                     "out of %s memory: the smallest range of this graph that can be streamed needs %" PRIu64
                     " bytes, and memory.%s_budget leaves %" PRIu64,
                     side, needed, side, left);
}

/* The rest is scratch space for threads and kernels. */
static gmine_status find_room(const gmine_graph *graph, uint64_t *room)
{
    uint64_t least = list_bytes(&graph->facts) / MOST_RANGES;
    if (!ON_GPU(graph)) {
        uint64_t left = host_bytes_left(graph->context);
        least = 2 * max_u64(least, LEAST_ROOM);
        *room = left / 2;
        return left < least ? refuse(graph, least, left) : GMINE_OK;
    }
    cuda_graph_state state = cuda_state_of(graph);
    least = 2 * least > DEVICE_PAGE ? round_up(least, DEVICE_PAGE)
                                    : max_u64(round_up(least, LEAST_POOL), LEAST_POOL);
    if (state.largest_pool < least) {
        return refuse(graph, least, state.largest_pool);
    }
    *room = state.largest_pool - max_u64(state.largest_pool / 8, LEAST_POOL / 2);
    if (graph->placement->settings.has_device_share && is_split(&state)) {
        double share = fmax(state.device_share, 1.0 / 16) * (double)list_bytes(&graph->facts);
        *room = min_u64(*room, max_u64(LEAST_POOL, (uint64_t)share));
    }
    return GMINE_OK;
}

gmine_status choose_streaming(const gmine_graph *graph, needs_in_place needs, work_unit *work)
{
    uint64_t room = work->context->forced_parts;
    uint64_t stays_in_place = !room && !lacks_memory(graph, needs);
    work->room = 0;
    RETURN_IF_FAILED(allreduce_min(*work, &stays_in_place));
    if (stays_in_place) {
        return GMINE_OK;
    }
    if (ON_GPU(graph) && cuda_state_of(graph).may_spill && lacks_memory(graph, needs)) {
        RETURN_IF_FAILED(cuda_start_spilling(graph));
    }
    RETURN_IF_FAILED(room ? GMINE_OK : find_room(graph, &room));
    RETURN_IF_FAILED(allreduce_min(*work, &room));
    work->room = min_u64(room, most_room);
    return GMINE_OK;
}
