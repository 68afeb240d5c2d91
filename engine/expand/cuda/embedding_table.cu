// Counting, writing and compacting the levels of the embedding table.
//
// Work split: a thread has one row to count, or one candidate to write. It finds that candidate's row by
// binary search in the scanned counts, so a hub's list is divided like any other.
#include "engine/expand/cuda/embedding_table.cuh"

#include "engine/runtime/cuda/transfer.cuh"
#include "engine/runtime/host_memory.h"
#include "prims/cuda/compaction.cuh"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

template <class Body>
gmine_status with_table(void *opaque, Body body) noexcept
{
    cuda_table &table = *static_cast<cuda_table *>(opaque);
    return guarded(table.graph.device, [&] { body(table); });
}

gmine_status create_table(const gmine_graph *graph, const work_unit *work, uint64_t bytes_per_row,
                          void **table, uint64_t *batch)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        // Pinning is slow, so a table that is not wholly on the device stays small.
        constexpr uint64_t largest_on_device = 1 << 24;
        constexpr uint64_t largest_on_host = 1 << 20;
        uint64_t fitting = g.memory.bytes_left() / 3 / bytes_per_row;
        uint64_t fitting_on_host = host_bytes_left(graph->context) / 2 / bytes_per_row;
        bool on_device = g.memory.mode() == MEMORY_GPU || g.memory.mode() == MEMORY_UNIFIED;
        // Even there, scans keep a little on the device for each row.
        uint64_t on_host = min_u64(min_u64(largest_on_host, fitting_on_host), g.memory.bytes_left() / 4);
        *batch = max_u64(1, on_device ? min_u64(largest_on_device, fitting) : on_host);
        *table = new cuda_table(g, *work);
    });
}

void free_table(void *opaque)
{
    auto *table = static_cast<cuda_table *>(opaque);
    current_device scope(table->graph.device);
    delete table;
}

// What an array held is not kept.
template <class T>
void reserve(cuda_table &table, buffer<T> &items, uint64_t count, residence where)
{
    if (count > items.size()) {
        items = {};
        items = buffer<T>(table.graph.memory, count, where);
    }
}

void count_rows(cuda_table &table, unsigned level, const expansion_step &step)
{
    table_level &rows = table.levels[level];
    reserve(table, rows.starts, rows.rows.size() + 1, residence::prefer_device);
    for_each_index(table.graph.device.stream, rows.row_count + 1,
                   [graph = table.graph.view, view = table.view, level, step,
                    starts = rows.starts.data()] __device__(uint64_t i) {
                       embedded_vertex at[MAX_PATTERN_SIZE];
                       embedding e{at, 0, 0, 0, 0};
                       starts[i] = i ? embedding_prepare(&e, &graph, &view, level, i - 1, &step) : 0;
                   });
    inclusive_sums(table.graph.memory, rows.starts.data(), rows.row_count + 1, rows.starts.data());
    rows.candidates = rows.starts.read(rows.row_count);
}

gmine_status count_candidates(void *opaque, unsigned level, const expansion_step *step, uint64_t *total)
{
    return with_table(opaque, [&](cuda_table &table) {
        count_rows(table, level, *step);
        *total = table.levels[level].candidates;
    });
}

void write_rows(cuda_table &table, unsigned level, const expansion_step &step, candidate_range range)
{
    reserve(table, table.levels[level].rows, range.count, residence::large);
    reserve(table, table.valid, range.count, residence::prefer_device);
    embedding_row *rows = table.view.rows[level] = table.levels[level].rows.data();
    const table_level &parents = table.levels[level ? level - 1 : 0];
    for_each_index(
        table.graph.device.stream, range.count,
        [graph = table.graph.view, view = table.view, level, step, range, rows, valid = table.valid.data(),
         starts = parents.starts.data(), parent_count = parents.row_count] __device__(uint64_t i) {
            uint64_t candidate = candidate_in(&range, i);
            if (!level) {
                valid[i] = write_start(&graph, &step, candidate, rows + i);
                return;
            }
            uint64_t parent = segment_of(starts, parent_count, candidate);
            embedded_vertex at[MAX_PATTERN_SIZE];
            embedding e{at, 0, 0, 0, 0};
            embedding_prepare(&e, &graph, &view, level - 1, parent, &step);
            valid[i] = write_candidate(&e, &graph, &step, parent, candidate - starts[parent], rows + i);
        });
}

uint64_t compact_level(cuda_table &table, unsigned level, uint64_t count)
{
    return table.levels[level].row_count =
               compact(table.graph.memory, table.view.rows[level], table.valid.data(), count);
}

gmine_status write_level(void *opaque, unsigned level, const expansion_step *step, candidate_range range,
                         uint64_t *rows)
{
    return with_table(opaque, [&](cuda_table &table) {
        write_rows(table, level, *step, range);
        *rows = compact_level(table, level, range.count);
    });
}

gmine_status aggregate(void *opaque, unsigned level, const expansion_step *step, const pattern_coding *coding,
                       signed_tally *tally)
{
    return with_table(opaque, [&](cuda_table &table) { table.aggregate(level, *step, *coding, tally); });
}

gmine_status finish_aggregating(void *opaque, signed_tally *tally)
{
    return with_table(opaque, [&](cuda_table &table) {
        if (table.counters) {
            table.counters->empty_into(tally, table.work);
        }
    });
}

void flatten_on_device(cuda_table &table, unsigned level, flat_rows &flat)
{
    flat.count = table.levels[level].row_count;
    reserve(table, table.flattened.vertices, flat.count * flat.width, residence::large);
    reserve(table, table.flattened.arcs, flat.count, residence::large);
    flat.vertices = table.flattened.vertices.data();
    flat.arcs = table.flattened.arcs.data();
    flat.valid = table.valid.data();
    for_each_index(
        table.graph.device.stream, flat.count,
        [flat, view = table.view, level] __device__(uint64_t row) { flatten_row(&flat, &view, level, row); });
}

void copy_to_host(cuda_table &table, flat_rows &flat)
{
    table.flattened.on_host = allocate_on_host<char>(
        table.work.context, flat.count * (sizeof *flat.arcs + flat.width * sizeof *flat.vertices + 1));
    flat.arcs = reinterpret_cast<uint64_t *>(table.flattened.on_host.get());
    flat.vertices = reinterpret_cast<uint32_t *>(flat.arcs + flat.count);
    flat.valid = reinterpret_cast<uint8_t *>(flat.vertices + flat.count * flat.width);
    table.flattened.arcs.copy_to(flat.arcs, flat.count);
    table.flattened.vertices.copy_to(flat.vertices, flat.count * flat.width);
    table.valid.copy_to(flat.valid, flat.count);
}

gmine_status flatten_level(void *opaque, unsigned level, flat_rows *flat, const uint64_t *ids,
                           device_handles *handles)
{
    return with_table(opaque, [&](cuda_table &table) {
        flatten_on_device(table, level, *flat);
        if (!handles) {
            copy_to_host(table, *flat);
            return;
        }
        if (ids && !table.ids.size()) {
            table.ids = uploaded(table.graph.memory, table.work, ids, table.graph.facts.vertex_count,
                                 residence::prefer_device);
        }
        // A caller with a CUDA runtime of its own may use any stream.
        synchronize(table.graph.device.stream);
        *handles = {table.ids.data(), table.graph.device.stream};
    });
}

gmine_status keep_valid(void *opaque, unsigned level, const flat_rows *flat, uint64_t *rows)
{
    return with_table(opaque, [&](cuda_table &table) {
        if (table.flattened.on_host) {
            table.valid.copy_from(flat->valid, flat->count);
            table.flattened.on_host.reset();
        }
        *rows = compact_level(table, level, flat->count);
    });
}

table_view view_of(const void *table)
{
    return static_cast<const cuda_table *>(table)->view;
}

} // namespace
} // namespace gmine

const table_operations cuda_embedding_table{
    gmine::create_table,  gmine::free_table, gmine::count_candidates,
    gmine::write_level,   gmine::aggregate,  gmine::finish_aggregating,
    gmine::flatten_level, gmine::keep_valid, gmine::view_of,
};
