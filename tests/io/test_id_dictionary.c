/* Ids that no file would bring together: all with one hash, or all for one bucket. */
#include "io/ids/id_table.h"
#include "tests/io/reading.h"

enum { IDS = 40, BATCHES = 3, ROUNDS = 4, ENDS = 300, TEXT_SIZE = 24 };

static void check_slots_follow_first_appearance(gmine_context *context, bool holds_text,
                                                const id_key keys[IDS])
{
    id_dictionary dictionary;
    id_batch *batches = NULL;
    assert_int_equal(dictionary_create(context, holds_text, &dictionary), GMINE_OK);
    assert_int_equal(HOST_ALLOCATE(context, batches, BATCHES), GMINE_OK);
    uint32_t slots_plus_one[IDS] = {0};
    uint32_t count = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        row_end actual[BATCHES * ENDS];
        row_end expected[BATCHES * ENDS];
        for (unsigned end = 0; end < BATCHES * ENDS; end++) {
            uint64_t id = mix_bits(round << 32 | end) % ((round + 1) * IDS / ROUNDS);
            slots_plus_one[id] = slots_plus_one[id] ? slots_plus_one[id] : ++count;
            expected[end] = slots_plus_one[id] - 1;
            batch_put(&batches[end / ENDS], &dictionary, keys[id], &actual[end]);
        }
        for (unsigned i = 0; i < BATCHES; i++) {
            batch_look_up(&batches[i], &dictionary);
        }
        assert_int_equal(dictionary_add_batches(&dictionary, batches, BATCHES), GMINE_OK);
        assert_memory_equal(actual, expected, sizeof actual);
    }
    assert_int_equal(dictionary.count, IDS);
    for (unsigned i = 0; i < BATCHES; i++) {
        batch_free(&batches[i]);
    }
    host_free(batches);
    dictionary_free(&dictionary);
}

static void long_texts_with_one_hash_stay_apart(void **state)
{
    reading *test = *state;
    char texts[IDS][TEXT_SIZE];
    id_key keys[IDS];
    for (unsigned id = 0; id < IDS; id++) {
        (void)snprintf(texts[id], TEXT_SIZE, "a longer name %u", id);
        keys[id] = text_key(span_of(texts[id]));
        keys[id].head = keys[0].head;
        keys[id].tail = keys[0].tail;
    }
    check_slots_follow_first_appearance(test->context, true, keys);
}

static void numbers_overflow_the_last_bucket(void **state)
{
    enum { PLACE_BITS = 12 };
    reading *test = *state;
    id_key keys[IDS] = {number_key(0)}; /* Its words are those of an empty entry. */
    unsigned found = 1;
    for (uint64_t number = 1; found < IDS; number++) {
        if (home_place(number, 0, PLACE_BITS) == (1U << PLACE_BITS) - BUCKET_ENTRIES) {
            keys[found++] = number_key(number);
        }
    }
    check_slots_follow_first_appearance(test->context, false, keys);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(long_texts_with_one_hash_stay_apart),
        READING_TEST(numbers_overflow_the_last_bucket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
