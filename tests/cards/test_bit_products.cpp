// The integer product, on tensor cores that are imitated by the fragment layouts of NVIDIA's PTX manual.
#include <array>
#include <vector>

#include "engine/clique/cuda/product_choice.cuh"
#include "prims/cuda/bit_products.cuh"
#include "tests/support/seeded_random.h"
#include "tests/support/testing.h"

namespace
{

constexpr unsigned lanes = 32;

// One lane's registers for one mma, in the order in which the instruction names them.
struct fragment {
    std::vector<int *> c;
    std::vector<uint32_t> a, b;
};

// Lanes run in turn and only record their instructions, which is enough since no operand depends on a sum.
std::vector<fragment> *recording;

template <bool SIXTEEN>
struct recorded_instructions {
    static constexpr bool has_sixteen_rows = SIXTEEN;

    static void multiply_sixteen_rows(int (&sums)[4], uint2 upper, uint2 lower, uint2 column)
    {
        recording->push_back({{sums, sums + 1, sums + 2, sums + 3},
                              {upper.x, lower.x, upper.y, lower.y},
                              {column.x, column.y}});
    }

    static void multiply_eight_rows(int &first, int &second, uint32_t row, uint32_t column)
    {
        recording->push_back({{&first, &second}, {row}, {column}});
    }

    static uint32_t signs_of_bytes(uint32_t bytes) { return (bytes >> 7 & 0x01010101U) * 0xff; }
};

int element(const std::vector<uint32_t> &registers, unsigned i)
{
    return static_cast<int8_t>(registers[i / 4] >> i % 4 * 8);
}

// m16n8k32. The layouts of m8n8k16 are those of its first registers.
void execute(const std::array<std::vector<fragment>, lanes> &warp, size_t instruction)
{
    int a[16][32] = {};
    int b[32][8] = {};
    for (unsigned lane = 0; lane < lanes; lane++) {
        const fragment &own = warp[lane][instruction];
        for (unsigned i = 0; i < 4 * own.a.size(); i++) {
            a[lane / 4 + i / 4 % 2 * 8][lane % 4 * 4 + i % 4 + i / 8 * 16] = element(own.a, i);
        }
        for (unsigned i = 0; i < 4 * own.b.size(); i++) {
            b[lane % 4 * 4 + i % 4 + i / 4 * 16][lane / 4] = element(own.b, i);
        }
    }
    for (unsigned lane = 0; lane < lanes; lane++) {
        const fragment &own = warp[lane][instruction];
        for (unsigned i = 0; i < own.c.size(); i++) {
            for (unsigned k = 0; k < 32; k++) {
                *own.c[i] += a[lane / 4 + i / 2 * 8][k] * b[k][lane % 4 * 2 + i % 2];
            }
        }
    }
}

using bit_row = std::array<uint32_t, 8>;

int shared_bits(const bit_row &row, const bit_row &column)
{
    int count = 0;
    for (unsigned x = 0; x < row.size(); x++) {
        count += __builtin_popcount(row[x] & column[x]);
    }
    return count;
}

template <bool SIXTEEN>
void sums_are_the_shared_bits(void ** /*state*/)
{
    for (uint64_t round = 0, seed = 1; round < 20; round++) {
        std::array<bit_row, 24> rows{}; // The last eight are the columns.
        for (bit_row &row : rows) {
            for (uint32_t &word : row) {
                word = round ? random_next(&seed) : UINT32_MAX;
            }
        }
        std::array<std::vector<fragment>, lanes> warp;
        int sums[lanes][4] = {};
        for (unsigned lane = 0; lane < lanes; lane++) {
            auto part = [&](unsigned first) {
                const uint32_t *words = &rows[first + lane / 4][size_t{lane} % 4 * 2];
                return uint2{words[0], words[1]};
            };
            recording = &warp[lane];
            gmine::unpacking_product<recorded_instructions<SIXTEEN>>::in_steps(
                [&](auto add_shared_bits) { add_shared_bits(sums[lane], part(0), part(8), part(16)); });
            recording = nullptr;
        }
        for (size_t instruction = 0; instruction < warp[0].size(); instruction++) {
            execute(warp, instruction);
        }
        for (unsigned lane = 0; lane < lanes; lane++) {
            for (unsigned i = 0; i < 4; i++) {
                assert_int_equal(sums[lane][i],
                                 shared_bits(rows[lane / 4 + i / 2 * 8], rows[16 + lane % 4 * 2 + i % 2]));
            }
        }
    }
}

void the_card_chooses_unless_the_setting_does(void ** /*state*/)
{
    for (int major : {7, 8, 9, 10, 12}) {
        assert_int_equal(gmine::multiplies_integers(TENSOR_AUTO, major), major != 8 && major != 9);
        assert_true(gmine::multiplies_integers(TENSOR_INTEGERS, major));
        assert_false(gmine::multiplies_integers(TENSOR_BITS, major));
    }
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_the_shared_bits<true>),
        cmocka_unit_test(sums_are_the_shared_bits<false>),
        cmocka_unit_test(the_card_chooses_unless_the_setting_does),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
