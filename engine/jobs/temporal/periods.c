#include "engine/jobs/temporal/periods.h"

#include <inttypes.h>

#include "engine/runtime/cpu/thread_pool.h"

/* On the CPU, short periods stay in the cache, but each repeats one span. */
enum { CACHED_EVENTS = 1 << 16, SPANS_PER_CACHED_PERIOD = 16 };

static uint64_t end_of_span(const event_ticks *ticks, time_rules rules, uint64_t event)
{
    return first_event_at(ticks, event, ticks_of(ticks, event) + rules.span + 1);
}

enum { PROBES = 1024 };

typedef struct {
    const event_ticks *ticks;
    time_rules rules;
    uint64_t events[PROBES];
} span_probes;

static void probe_spans(void *state, uint64_t first_probe, uint64_t end_probe)
{
    span_probes *probes = state;
    uint64_t count = probes->ticks->count;
    uint64_t stride = count / PROBES + 1;
    for (uint64_t i = first_probe; i < end_probe && i * stride < count; i++) {
        uint64_t last = min_u64((i + 1) * stride, count) - 1;
        probes->events[i] = end_of_span(probes->ticks, probes->rules, last) - i * stride;
    }
}

uint64_t most_events_in_span(const gmine_graph *graph, time_rules rules)
{
    enum { PROBES_WORTH_A_THREAD = 64 };
    span_probes probes = {&graph->events.ticks, rules, {0}};
    run_ranges(probes.ticks->count > CACHED_EVENTS ? graph->context->pool : NULL, PROBES,
               PROBES_WORTH_A_THREAD, probe_spans, &probes);
    uint64_t most = 0;
    for (unsigned i = 0; i < PROBES; i++) {
        most = max_u64(most, probes.events[i]);
    }
    return most;
}

/* A budget that is too small for the least capacity fails when the index is allocated. */
static uint64_t choose_capacity(const gmine_graph *graph, uint64_t events, uint64_t in_span)
{
    uint64_t bytes = job_bytes_left(graph) / 8 * (ON_GPU(graph) ? 7 : 4);
    uint64_t wanted = bytes / (index_bytes_per_event(graph) + sizeof(uint16_t));
    if (graph->context->forced_parts) {
        wanted = events / graph->context->forced_parts;
    } else if (!ON_GPU(graph)) {
        uint64_t cached = (uint64_t)CACHED_EVENTS * context_threads(graph->context);
        wanted = min_u64(wanted, max_u64(cached, SPANS_PER_CACHED_PERIOD * in_span));
    }
    return min_u64(min_u64(events, MAX_PERIOD_EVENTS), max_u64(wanted, in_span + in_span / 4));
}

gmine_status for_each_period(const gmine_graph *graph, work_unit work, temporal_step *step, uint64_t in_span,
                             bool is_labelled, period_taker take, void *state)
{
    const event_ticks *ticks = &graph->events.ticks;
    time_rules rules = step->index.rules;
    uint64_t share = divide_up(ticks->count, max_u32(work.roots.count, 1));
    uint64_t begin = min_u64(share * work.roots.index, ticks->count);
    uint64_t owned_end = min_u64(begin + share, ticks->count);
    if (begin == owned_end) {
        return GMINE_OK;
    }
    uint64_t end = end_of_span(ticks, rules, owned_end - 1);
    if (in_span > MAX_PERIOD_EVENTS) {
        return SET_ERROR(
            graph->context, GMINE_ERROR_ARGUMENT,
            "about %" PRIu64 " events lie within one span, and the limit is 2^30; shorten --within", in_span);
    }
    uint64_t capacity = choose_capacity(graph, end - begin, in_span);
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    TRY(allocate_event_index(&memory, work_step(work, 0, 0, 1), (uint32_t)capacity, &step->index));
    TRY(is_labelled ? job_memory_reserve(&memory, JOB_ARRAY(step->playable, capacity)) : GMINE_OK);
    for (uint64_t first = begin, next = 0; first < owned_end; first = next) {
        uint64_t count = min_u64(capacity, end - first);
        next = first + count == end
                   ? owned_end
                   : first_event_at(ticks, first, ticks_of(ticks, first + count) - rules.span);
        work_unit part =
            work_step(work, (double)(first - begin), (double)(next - begin), (double)(owned_end - begin));
        TRY(index_events(graph, part, first, (uint32_t)count, step));
        TRY(take(state, part, (period){first, (uint32_t)(next - first), (uint32_t)count}));
    }
done:
    job_memory_free(&memory);
    return status;
}
