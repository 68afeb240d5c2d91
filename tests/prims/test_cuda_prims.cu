// The primitives that run on a GPU, at their edges.
#include <algorithm>
#include <map>
#include <numeric>
#include <thrust/functional.h>
#include <vector>

#include "engine/runtime/cuda/device_memory.cuh"
#include "prims/cuda/balance/chunk_walk.cuh"
#include "prims/cuda/bit_matrix.cuh"
#include "prims/cuda/bit_packing.cuh"
#include "prims/cuda/compaction.cuh"
#include "prims/cuda/device_reduce.cuh"
#include "prims/cuda/shared_counters.cuh"

#include "prims/cuda/for_each_index.cuh"
#include "prims/cuda/group_scan.cuh"
#include "tests/support/expect.h"
#include "tests/support/seeded_random.h"

using namespace gmine;

namespace
{

constexpr std::array<uint64_t, 5> counts{0, 1, 32, 33, 100000};

device_memory &memory_of(void **state)
{
    return *static_cast<device_memory *>(*state);
}

template <class T>
buffer<T> on_device(void **state, const std::vector<T> &items)
{
    buffer<T> copy(memory_of(state), items.size());
    copy.copy_from(items.data(), items.size());
    return copy;
}

template <class T>
std::vector<T> on_host(const buffer<T> &items, uint64_t count = UINT64_MAX)
{
    std::vector<T> copy(min_u64(count, items.size()));
    items.copy_to(copy.data(), copy.size());
    return copy;
}

template <class T>
std::vector<T> random_items(uint64_t count, uint64_t mask, uint64_t seed = 1)
{
    std::vector<T> items(count);
    std::generate(items.begin(), items.end(), [&] { return random_next(&seed) & mask; });
    return items;
}

void sorting_and_dropping_repeats_agree_with_the_host(void **state)
{
    for (uint64_t count : counts) {
        auto items = random_items<uint64_t>(count, 0xc0000000800000ffU);
        auto keys = on_device(state, items);
        buffer<uint64_t> spare(memory_of(state), count);
        sort_keys(memory_of(state), keys, spare, count, 0, 64);
        std::sort(items.begin(), items.end());
        assert_true(on_host(keys) == items);
        items.erase(std::unique(items.begin(), items.end()), items.end());
        assert_true(on_host(spare, unique_keys(memory_of(state), keys.data(), count, spare.data())) == items);
    }
}

void sorting_pairs_is_stable(void **state)
{
    for (uint64_t count : counts) {
        auto items = random_items<uint32_t>(count, 0x80000007U);
        std::vector<uint32_t> order(count);
        std::generate(order.begin(), order.end(), [next = 0U]() mutable { return next++; });
        auto keys = on_device(state, items);
        auto values = on_device(state, order);
        sort_pairs(memory_of(state), keys, values, count, 32);
        std::stable_sort(order.begin(), order.end(),
                         [&](uint32_t a, uint32_t b) { return items[a] < items[b]; });
        assert_true(on_host(values) == order);
    }
}

void sums_of_32_bit_values_do_not_wrap(void **state)
{
    for (uint64_t count : counts) {
        auto items = random_items<uint32_t>(count, UINT32_MAX);
        std::vector<uint64_t> expected{0};
        for (uint32_t item : items) {
            expected.push_back(expected.back() + item);
        }
        buffer<uint64_t> sums(memory_of(state), count + 1);
        exclusive_sums(memory_of(state), on_device(state, items).data(), count, sums.data());
        assert_true(on_host(sums) == expected);
    }
}

void pieces_join_up(void **state)
{
    device_memory &memory = memory_of(state);
    for (int piece : {1, 7, 100, 299, 300}) {
        auto keys = random_items<uint64_t>(300, 0x1f);
        std::sort(keys.begin(), keys.end());
        buffer<uint64_t> results(memory, keys.size() + 1);
        uint64_t kept =
            unique_keys(memory, on_device(state, keys).data(), keys.size(), results.data(), piece);
        keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
        assert_true(on_host(results, kept) == keys);

        auto narrow = random_items<uint32_t>(300, UINT32_MAX);
        std::vector<uint64_t> wide(narrow.begin(), narrow.end());
        auto in_place = on_device(state, wide);
        inclusive_sums(memory, in_place.data(), wide.size(), in_place.data(), piece);
        exclusive_sums(memory, on_device(state, narrow).data(), narrow.size(), results.data(), piece);
        std::partial_sum(wide.begin(), wide.end(), wide.begin());
        assert_true(on_host(in_place) == wide);
        wide.insert(wide.begin(), 0);
        assert_true(on_host(results) == wide);
    }
}

void reductions_and_compaction_agree_with_the_host(void **state)
{
    for (uint64_t count : counts) {
        auto items = random_items<uint32_t>(count, UINT32_MAX);
        auto flags = random_items<uint8_t>(count, 0x81, 2);
        std::vector<uint32_t> kept;
        uint64_t sum = 0;
        uint32_t lowest = UINT32_MAX;
        uint32_t highest = 0;
        for (uint64_t i = 0; i < count; i++) {
            kept.insert(kept.end(), flags[i] != 0, items[i]);
            sum += items[i];
            lowest = min_u32(lowest, items[i]);
            highest = max_u32(highest, items[i]);
        }
        device_memory &memory = memory_of(state);
        auto values = on_device(state, items);
        assert_int_equal(reduce(memory, values.data(), count, cuda::std::plus<>{}, uint64_t{0}), sum);
        assert_int_equal(reduce(memory, values.data(), count, thrust::minimum<uint32_t>{}, UINT32_MAX),
                         lowest);
        assert_int_equal(reduce(memory, values.data(), count, thrust::maximum<uint32_t>{}, 0U), highest);
        assert_true(on_host(values, compact(memory, values.data(), on_device(state, flags).data(), count)) ==
                    kept);
    }
}

// Thread i has (i + 1) * 2^32, and each result is divided by that unit again.
template <unsigned THREADS>
__global__ void scan_in_group(uint64_t *results)
{
    __shared__ group_scan<THREADS, uint64_t> scans[4];
    uint64_t value = uint64_t{threadIdx.x + 1} << 32;
    uint64_t total = 0;
    uint64_t *own = results + 6 * uint64_t{threadIdx.x};
    own[0] = scans[0].exclusive_sum(value, total) >> 32;
    own[1] = scans[1].inclusive(value, cuda::std::plus<>{}, total) >> 32;
    own[2] = total >> 32;
    own[3] = scans[2].reduce(value, thrust::minimum<uint64_t>{}) >> 32;
    own[4] = scans[3].reduce(value, thrust::maximum<uint64_t>{}) >> 32;
    unsigned multiprocessors = 0;
    asm("mov.u32 %0, %%nsmid;" : "=r"(multiprocessors));
    own[5] = multiprocessor_id() < multiprocessors;
}

template <unsigned THREADS>
void thread_groups_scan_and_reduce(void **state)
{
    buffer<uint64_t> results(memory_of(state), uint64_t{6} * THREADS);
    scan_in_group<THREADS><<<1, THREADS, 0, memory_of(state).stream()>>>(results.data());
    std::vector<uint64_t> expected;
    for (uint64_t i = 0; i < THREADS; i++) {
        expected.insert(expected.end(),
                        {i * (i + 1) / 2, (i + 1) * (i + 2) / 2, THREADS * (THREADS + 1) / 2, 1, THREADS, 1});
    }
    assert_true(on_host(results) == expected);
}

void packing_keeps_the_selected_bits_in_order(void **state)
{
    auto masks = random_items<uint32_t>(1000, UINT32_MAX);
    masks.insert(masks.end(), {0, 1, 0x80000000U, UINT32_MAX});
    auto words = random_items<uint32_t>(masks.size(), UINT32_MAX, 2);
    auto selected = on_device(state, masks);
    auto packed = on_device(state, words);
    for_each_index(memory_of(state).stream(), masks.size(),
                   [mask = selected.data(), word = packed.data()] __device__(uint64_t i) {
                       word[i] = bit_packer::of(mask[i]).pack(word[i]);
                   });
    for (size_t i = 0; i < masks.size(); i++) {
        uint32_t word = std::exchange(words[i], 0);
        for (unsigned bit = 32; bit--;) {
            words[i] = masks[i] >> bit & 1U ? words[i] << 1 | (word >> bit & 1U) : words[i];
        }
    }
    assert_true(on_host(packed) == words);
}

__global__ void add_large_counts(count_total *total)
{
    partial_count part;
    for (int i = 0; i < 5; i++) {
        part.sum += INT64_MAX;
        part.flush_if_large(total);
    }
    warp_add_to(total, count128{part.sum} + UINT64_MAX + lane_id() + __popc(lanes_below()) + warp_id());
}

void warps_sum_above_2_to_the_64(void **state)
{
    device_scalar<count_total> total(memory_of(state));
    add_large_counts<<<3, 64, 0, memory_of(state).stream()>>>(total.data());
    count_total sum = total.read();
    expect_count("sum", count_total_value(&sum), 192 * (count128{5} * INT64_MAX + UINT64_MAX + 31) + 96);
}

template <unsigned THREADS, bool IN_CHUNKS>
__global__ void mark_owners(const uint32_t *items, const uint32_t *starts, uint32_t *marks)
{
    auto mark = [&](uint32_t item, uint32_t owner, const uint32_t *address) {
        atomicAdd(marks + (address - items), item ^ owner);
    };
    const uint32_t *list = items + starts[threadIdx.x];
    uint32_t length = starts[threadIdx.x + 1] - starts[threadIdx.x];
    if constexpr (IN_CHUNKS) {
        __shared__ chunk_walk<THREADS> walk;
        walk.run(list, length, [&](const item_chunk &chunk) {
            for (unsigned i = 0; i < item_chunk::size; i++) {
                if (chunk.has(i)) {
                    mark(chunk.items[i], chunk.owner, chunk.address + i);
                }
            }
        });
    } else {
        __shared__ segment_walk<THREADS> walk;
        walk.run(list, length, mark);
    }
}

template <unsigned THREADS, bool IN_CHUNKS>
void walk_and_compare(void **state)
{
    for (uint64_t length_mask : {0x0, 0x1, 0x20, 0x80, 0x3f, 0x303}) {
        std::vector<uint32_t> starts{0};
        for (uint32_t length : random_items<uint32_t>(THREADS, length_mask, length_mask)) {
            starts.push_back(starts.back() + length);
        }
        auto items = random_items<uint32_t>(starts.back(), UINT32_MAX);
        auto marks = zeroed_buffer<uint32_t>(memory_of(state), items.size());
        mark_owners<THREADS, IN_CHUNKS><<<1, THREADS, 0, memory_of(state).stream()>>>(
            on_device(state, items).data(), on_device(state, starts).data(), marks.data());
        for (uint32_t owner = 0; owner < THREADS; owner++) {
            std::for_each(items.begin() + starts[owner], items.begin() + starts[owner + 1],
                          [&](uint32_t &item) { item ^= owner; });
        }
        assert_true(on_host(marks) == items);
    }
}

template <unsigned THREADS>
void walks_visit_each_item_once(void **state)
{
    walk_and_compare<THREADS, false>(state);
    walk_and_compare<THREADS, true>(state);
}

__global__ void reduce_lanes(const uint32_t *values, uint32_t *results)
{
    uint32_t value = values[threadIdx.x];
    uint32_t *own = results + size_t{4} * threadIdx.x;
    own[0] = sum_of_lanes(value);
    own[1] = reduce_by_shuffles(value, cuda::std::plus<>{});
    own[2] = union_of_lanes(value & 1U << lane_id());
    own[3] = least_of_lanes(value);
}

void every_lane_gets_a_reduction(void **state)
{
    auto values = random_items<uint32_t>(warp_size, UINT32_MAX);
    buffer<uint32_t> results(memory_of(state), size_t{4} * warp_size);
    reduce_lanes<<<1, warp_size, 0, memory_of(state).stream()>>>(on_device(state, values).data(),
                                                                 results.data());
    uint32_t sum = std::accumulate(values.begin(), values.end(), 0U);
    uint32_t diagonal = 0;
    for (unsigned lane = 0; lane < warp_size; lane++) {
        diagonal |= values[lane] & 1U << lane;
    }
    std::vector<uint32_t> expected;
    for (unsigned lane = 0; lane < warp_size; lane++) {
        expected.insert(expected.end(),
                        {sum, sum, diagonal, *std::min_element(values.begin(), values.end())});
    }
    assert_true(on_host(results) == expected);
}

__global__ void transpose_rows(uint32_t *rows)
{
    rows[threadIdx.x] = transpose_bits(rows[threadIdx.x]);
}

void warps_transpose_a_bit_matrix(void **state)
{
    auto rows = random_items<uint32_t>(warp_size, UINT32_MAX);
    auto words = on_device(state, rows);
    transpose_rows<<<1, warp_size, 0, memory_of(state).stream()>>>(words.data());
    auto columns = on_host(words);
    for (unsigned row = 0; row < warp_size; row++) {
        for (unsigned column = 0; column < warp_size; column++) {
            assert_int_equal(columns[column] >> row & 1U, rows[row] >> column & 1U);
        }
    }
}

void an_arena_gives_its_first_gap(void ** /*state*/)
{
    std::array<char, 140> block{};
    arena region;
    region.add(block.data(), 100);
    assert_ptr_equal(region.take(30), block.data());
    assert_ptr_equal(region.take(50), &block[30]);
    assert_null(region.take(21));
    assert_true(region.give_back(block.data()));
    assert_false(region.give_back(block.data()));
    assert_null(region.take(31));
    assert_int_equal(region.largest_gap(), 30);
    assert_ptr_equal(region.take(30), block.data());
    assert_ptr_equal(region.take(20), &block[80]);
    region.add(&block[100], 40);
    assert_null(region.take(41));
    assert_ptr_equal(region.take(40), &block[100]);
    assert_null(region.take(1));
    assert_int_equal(region.largest_gap(), 0);
}

constexpr unsigned table_bytes = 4096;

// With `bits` of 0 the counters are hashed.
__global__ void count_equal_pairs(const uint32_t *keys, uint32_t count, unsigned bits, count_total *total)
{
    uint32_t *memory = thread_group<128>::shared_words(table_bytes);
    thread_group<128>::clear(memory, table_bytes);
    thread_group<128>::sync();
    uint64_t pairs = 0;
    auto found = [&](uint32_t earlier) { pairs += earlier; };
    __shared__ chunk_walk<128> walk;
    walk.run(keys, threadIdx.x ? 0 : count, [&](item_chunk chunk) {
        if (bits) {
            for (uint32_t &key : chunk.items) {
                key += 77;
            }
            packed_counters(memory, bits, 77).add(chunk, found);
        } else {
            hashed_counters(memory, table_bytes, count).add(chunk, UINT32_MAX, found);
        }
    });
    warp_add_to(total, pairs);
}

void expect_equal_pairs(void **state, const std::vector<uint32_t> &keys, unsigned bits)
{
    std::map<uint32_t, uint64_t> seen;
    uint64_t expected = 0;
    for (uint32_t key : keys) {
        expected += seen[key]++;
    }
    device_scalar<count_total> total(memory_of(state));
    count_equal_pairs<<<1, 128, table_bytes, memory_of(state).stream()>>>(on_device(state, keys).data(),
                                                                          keys.size(), bits, total.data());
    count_total sum = total.read();
    expect_count("equal pairs", count_total_value(&sum), expected);
}

void shared_counters_work_when_full(void **state)
{
    for (uint64_t mask : {0x0U, 0x8000000eU, 0xfffffffeU}) {
        for (uint32_t count : {0U, 1U, hashed_counters::capacity(table_bytes)}) {
            expect_equal_pairs(state, random_items<uint32_t>(count, mask), 0);
        }
    }
    for (unsigned bits = 2; bits <= 32; bits *= 2) {
        std::vector<uint32_t> keys;
        for (uint32_t key : {0U, 1U, 8 * table_bytes / bits - 1}) {
            keys.insert(keys.end(), min_u64(70000, (uint64_t{1} << bits) - 1), key);
        }
        expect_equal_pairs(state, keys, bits);
    }
}

// Later cards still have Turing's instruction.
struct turing_instructions : tensor_instructions {
    static constexpr bool has_sixteen_rows = false;
};

template <class Product>
__global__ void count_matrix_triangles(const uint8_t *cells, uint32_t size, uint32_t *words,
                                       count_total *total)
{
    bit_matrix<uint64_t> matrix(words, size);
    for (uint32_t cell = threadIdx.x; cell < size * size; cell += blockDim.x) {
        if (cell / size < cell % size && cells[cell]) {
            matrix.set(cell / size, cell % size);
        }
    }
    __syncthreads();
    warp_add_to(total, matrix.count_triangles<96, Product>());
}

template <class Product>
void tensor_cores_count_the_triangles_of_a_matrix(void **state)
{
    for (uint32_t size : {0, 1, 3, 17, 32, 33, 256, 257, 600}) {
        auto cells = random_items<uint8_t>(uint64_t{size} * size, 3);
        uint64_t expected = 0;
        for (uint64_t i = 0; i < size; i++) {
            for (uint64_t j = i + 1; j < size; j++) {
                for (uint64_t k = j + 1; k < size && cells[i * size + j]; k++) {
                    expected += cells[i * size + k] && cells[j * size + k];
                }
            }
        }
        device_scalar<count_total> total(memory_of(state));
        auto words = zeroed_buffer<uint32_t>(memory_of(state), bit_matrix<uint64_t>::bytes(size) / 4);
        count_matrix_triangles<Product><<<1, 96, 0, memory_of(state).stream()>>>(
            on_device(state, cells).data(), size, words.data(), total.data());
        count_total sum = total.read();
        expect_count("triangles", count_total_value(&sum), expected);
    }
}

void buffers_are_charged_and_refunded(void **state)
{
    device_memory &memory = memory_of(state);
    uint64_t left = memory.bytes_left();
    {
        buffer<char> first(memory, 1000);
        buffer<char> second = std::move(first);
        assert_int_equal(reinterpret_cast<uintptr_t>(second.data()) % 256, 0);
        assert_int_equal(memory.bytes_left(), left - 1024);
    }
    gmine_status status = GMINE_OK;
    try {
        buffer<char> too_large(memory, left + 1);
    } catch (const reported_failure &failure) {
        status = failure.status;
    }
    assert_int_equal(status, GMINE_ERROR_MEMORY);
    assert_int_equal(memory.bytes_left(), left);
}

} // namespace

int main()
{
    std::unique_ptr<gmine_context, void (*)(gmine_context *)> context(context_create(), context_free);
    if (cuda_start(context.get(), 0, true) != GMINE_OK) {
        print_message("Skipped: %s\n", context->error);
        return EXIT_SKIPPED;
    }
    cuda_device &device = started_device(context.get(), 0);
    int failures = 1;
    gmine_status status = guarded(device, [&] {
        device_memory memory(device, 256 << 20);
        const CMUnitTest tests[] = {
            cmocka_unit_test_prestate(sorting_and_dropping_repeats_agree_with_the_host, &memory),
            cmocka_unit_test_prestate(sorting_pairs_is_stable, &memory),
            cmocka_unit_test_prestate(sums_of_32_bit_values_do_not_wrap, &memory),
            cmocka_unit_test_prestate(pieces_join_up, &memory),
            cmocka_unit_test_prestate(reductions_and_compaction_agree_with_the_host, &memory),
            cmocka_unit_test_prestate(thread_groups_scan_and_reduce<32>, &memory),
            cmocka_unit_test_prestate(thread_groups_scan_and_reduce<384>, &memory),
            cmocka_unit_test_prestate(packing_keeps_the_selected_bits_in_order, &memory),
            cmocka_unit_test_prestate(warps_sum_above_2_to_the_64, &memory),
            cmocka_unit_test_prestate(walks_visit_each_item_once<32>, &memory),
            cmocka_unit_test_prestate(walks_visit_each_item_once<384>, &memory),
            cmocka_unit_test_prestate(walks_visit_each_item_once<1024>, &memory),
            cmocka_unit_test_prestate(every_lane_gets_a_reduction, &memory),
            cmocka_unit_test_prestate(warps_transpose_a_bit_matrix, &memory),
            cmocka_unit_test(an_arena_gives_its_first_gap),
            cmocka_unit_test_prestate(shared_counters_work_when_full, &memory),
            cmocka_unit_test_prestate(tensor_cores_count_the_triangles_of_a_matrix<product_of_bits>, &memory),
            cmocka_unit_test_prestate(tensor_cores_count_the_triangles_of_a_matrix<product_of_integers>,
                                      &memory),
            cmocka_unit_test_prestate(
                tensor_cores_count_the_triangles_of_a_matrix<unpacking_product<turing_instructions>>,
                &memory),
            cmocka_unit_test_prestate(buffers_are_charged_and_refunded, &memory),
        };
        failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    });
    if (status != GMINE_OK) {
        print_error("%s\n", context->error);
    }
    return failures;
}
