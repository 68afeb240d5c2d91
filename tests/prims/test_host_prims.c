/* The primitives that run on the host, at their edges. */
#include <sys/mman.h>

#include "prims/binary_search.h"
#include "prims/bit_set.h"
#include "prims/decimal.h"
#include "prims/host_sort.h"
#include "prims/packed_edge.h"
#include "prims/pattern_id.h"
#include "tests/support/expect.h"
#include "tests/support/seeded_random.h"

static const count128 two_to_64 = (count128)1 << 64;

static void packed_edges_use_all_32_bits(void **state)
{
    (void)state;
    packed_edge edge = edge_pack(UINT32_MAX, 0x80000001U);
    assert_int_equal(edge_first(edge), UINT32_MAX);
    assert_int_equal(edge_second(edge), 0x80000001U);
    assert_int_equal(edge_swap_ends(edge), edge_pack(0x80000001U, UINT32_MAX));
    assert_int_equal(edge_order_ends(edge), edge_swap_ends(edge));
    assert_int_equal(edge_order_ends(edge_pack(1, UINT32_MAX)), edge_pack(1, UINT32_MAX));
    assert_true(edge_compare(edge_pack(0, 1), edge_pack(0x80000000U, 1)) < 0);
    assert_true(edge_compare(edge_pack(7, UINT32_MAX), edge_pack(7, 0)) > 0);
    assert_int_equal(edge_compare(edge, edge), 0);
    assert_true(edge_is_loop(edge_pack(UINT32_MAX, UINT32_MAX)) && !edge_is_loop(edge));
}

static void searches_agree_with_a_scan(void **state)
{
    (void)state;
    const uint32_t items[] = {0, 2, 2, 2, 9, 0x80000000U, 0x80000005U, UINT32_MAX};
    const uint32_t keys[] = {0, 1, 2, 3, 9, 0x7fffffffU, 0x80000000U, 0x80000006U, UINT32_MAX};
    for (uint64_t count = 0; count <= ARRAY_LENGTH(items); count++) {
        for (size_t k = 0; k < ARRAY_LENGTH(keys); k++) {
            uint64_t below = 0;
            while (below < count && items[below] < keys[k]) {
                below++;
            }
            assert_int_equal(lower_bound_u32(items, count, keys[k]), below);
            assert_int_equal(lower_bound_in_list(items, (uint32_t)count, keys[k]), below);
            assert_int_equal(find_u32(items, count, keys[k]),
                             below < count && items[below] == keys[k] ? below : NOT_FOUND);
        }
    }
    const uint64_t starts[] = {0, 0, 3, 3, (uint64_t)1 << 40};
    assert_int_equal(segment_of(starts, 5, 0), 1);
    assert_int_equal(segment_of(starts, 5, ((uint64_t)1 << 40) - 1), 3);
    assert_int_equal(segment_of(starts, 5, (uint64_t)1 << 40), 4);
}

static void searches_reach_past_2_to_the_32_items(void **state)
{
    (void)state;
    uint64_t count = ((uint64_t)1 << 32) + 5;
    uint32_t *items =
        mmap(NULL, 4 * count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (items == MAP_FAILED) {
        skip();
        return;
    }
    items[count - 1] = 7;
    assert_int_equal(find_u32(items, count, 7), count - 1);
    munmap(items, 4 * count);
}

static void counts_report_overflow_and_pass_it_on(void **state)
{
    (void)state;
    expect_count("carry", count_add(UINT64_MAX, 1), two_to_64);
    expect_count("borrow", count_subtract(two_to_64, 1), UINT64_MAX);
    expect_count("product", count_divide(count_multiply(two_to_64 + 3, 1000), 1000), two_to_64 + 3);
    expect_count("zero", count_multiply(0, two_to_64), 0);
    expect_count("shifts", count_shift_right(count_shift_left(5, 125), 124), 10);
    const count128 overflows[] = {
        count_add(two_to_64 << 63, two_to_64 << 63),
        count_subtract(1, 2),
        count_multiply(two_to_64, two_to_64),
        count_divide(1, 0),
        count_shift_left(5, 126),
        count_shift_left(1, 128),
        count_choose(UINT32_MAX, 5),
        count_add(COUNT_OVERFLOW, 0),
        count_subtract(COUNT_OVERFLOW, 1),
        count_multiply(COUNT_OVERFLOW, 0),
        count_divide(COUNT_OVERFLOW, 2),
        count_shift_right(COUNT_OVERFLOW, 1),
    };
    for (size_t i = 0; i < ARRAY_LENGTH(overflows); i++) {
        assert_true(count_overflowed(overflows[i]));
    }
}

static void binomials_and_text_are_exact(void **state)
{
    (void)state;
    char text[COUNT_TEXT_SIZE];
    assert_string_equal(count_text(0, text), "0");
    assert_string_equal(count_text(COUNT_OVERFLOW - 1, text), "340282366920938463463374607431768211454");
    assert_string_equal(count_text(count_choose(130, 65), text), "95067625827960698145584333020095113100");
    assert_string_equal(count_text((count128)DECIMAL_WORD * 10 + 7, text), "100000000000000000007");
    expect_count("too few", count_choose(2, 3), 0);
    expect_count("none of none", count_choose(0, 0), 1);
}

static void totals_carry_between_threads(void **state)
{
    (void)state;
    enum { ADDITIONS = 100000 };
    count_total total = {0};
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < ADDITIONS; i++) {
        count_atomic_add(&total, 2 * two_to_64 - 1);
    }
    expect_count("sum", count_total_value(&total), ADDITIONS * (2 * two_to_64 - 1));
    count_atomic_add(&total, COUNT_OVERFLOW - 1);
    assert_true(count_overflowed(count_total_value(&total)));
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sorting_agrees_with_qsort(void **state)
{
    (void)state;
    const size_t counts[] = {0, 1, 32, 33, 1000, 70000};
    const uint32_t masks[] = {0, 1, 0x800000ffU, 0xfffffU, UINT32_MAX};
    uint64_t random = 1;
    for (size_t i = 0; i < ARRAY_LENGTH(counts) * ARRAY_LENGTH(masks); i++) {
        size_t count = counts[i / ARRAY_LENGTH(masks)];
        uint32_t *keys = must_allocate(count, sizeof *keys);
        uint32_t *expected = must_allocate(count, sizeof *expected);
        for (size_t k = 0; k < count; k++) {
            keys[k] = expected[k] = (uint32_t)random_next(&random) & masks[i % ARRAY_LENGTH(masks)];
        }
        sort_u32(keys, count);
        qsort(expected, count, sizeof *expected, compare_keys);
        assert_memory_equal(keys, expected, count * sizeof *keys);
        free(keys);
        free(expected);
    }
}

static void distinct_keys_sort_into_another_array(void **state)
{
    (void)state;
    enum { MOST = 300 };
    /* Their keys differ in one to four bytes, and an odd factor keeps them distinct. */
    const uint32_t masks[] = {0xff, 0xffff, 0xffffff, UINT32_MAX};
    for (size_t i = 0; i < ARRAY_LENGTH(masks); i++) {
        for (uint32_t count = 0; count < min_u32(MOST, masks[i]); count++) {
            uint32_t keys[MOST];
            uint32_t expected[MOST];
            uint32_t sorted[MOST];
            for (uint32_t k = 0; k < count; k++) {
                keys[k] = expected[k] = (k + count) * 0x9e3779b1U & masks[i];
            }
            sort_distinct_u32(keys, count, sorted);
            qsort(expected, count, sizeof *expected, compare_keys);
            assert_memory_equal(sorted, expected, count * sizeof *sorted);
        }
    }
}

static void rounding_and_bits_hold_at_the_extremes(void **state)
{
    (void)state;
    assert_int_equal(divide_up(0, 7), 0);
    assert_int_equal(divide_up(UINT64_MAX, 2), (uint64_t)1 << 63);
    assert_int_equal(round_up(513, 512), 1024);
    assert_int_equal(bit_width(0), 0);
    assert_int_equal(bit_width(UINT64_MAX), 64);
    assert_int_equal(lowest_one((uint64_t)1 << 63), 63);
    for (unsigned bit = 0; bit < 64; bit++) {
        assert_int_equal(arcs_reversed(arc_bit(bit / 8, bit % 8)), arc_bit(bit % 8, bit / 8));
    }
}

static void bit_sets_hold_at_word_boundaries(void **state)
{
    (void)state;
    for (uint64_t count = 0; count <= 129; count++) {
        uint64_t all[3] = {0};
        uint64_t some[3] = {0};
        bit_set_fill(all, count);
        assert_int_equal(bit_set_shared(all, all, 3), count);
        bit_set_add(some, 63);
        bit_set_add(some, 64);
        bit_set_add(some, 128);
        bit_set_remove(some, 64);
        assert_int_equal(bit_set_intersect(some, some, all, 3), (count > 63) + (count > 128));
        assert_int_equal(some[2], count > 128);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_edges_use_all_32_bits),
        cmocka_unit_test(searches_agree_with_a_scan),
        cmocka_unit_test(searches_reach_past_2_to_the_32_items),
        cmocka_unit_test(counts_report_overflow_and_pass_it_on),
        cmocka_unit_test(binomials_and_text_are_exact),
        cmocka_unit_test(totals_carry_between_threads),
        cmocka_unit_test(sorting_agrees_with_qsort),
        cmocka_unit_test(distinct_keys_sort_into_another_array),
        cmocka_unit_test(rounding_and_bits_hold_at_the_extremes),
        cmocka_unit_test(bit_sets_hold_at_word_boundaries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
