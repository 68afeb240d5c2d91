/* Looks up a batch of ids while the dictionary stands still.
 *
 * Cache misses and wrongly guessed branches would each cost more than the parsing. So the work is a series
 * of short loops, each of which lists, without branching, the keys that the next must see. */
#include "io/ids/id_table.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Returns whether any key is long. */
static bool fetch_buckets(const id_dictionary *dictionary, id_key *keys, size_t count)
{
    const id_entry *entries = dictionary->entries;
    const unsigned place_bits = dictionary->place_bits;
    uint32_t largest_tail = 0;
    for (id_key *key = keys; key < keys + count; key++) {
        key->place = home_place(key->head, key->tail, place_bits);
        __builtin_prefetch(&entries[key->place]);
        largest_tail = max_u32(largest_tail, key->tail);
    }
    return is_long(largest_tail);
}

/* The first entry in a bucket that has the key's words, or else the last, which is empty unless the bucket
 * is full. Where a key lies cannot be predicted, so this does not branch. */
static inline const id_entry *search_bucket(const id_entry *bucket, const id_key *key, uint64_t head_mask)
{
#ifdef __SSE2__
    const __m128i *entries = (const void *)bucket;
    __m128i mask = _mm_set_epi64x(UINT32_MAX, (long long)head_mask);
    __m128i words = _mm_and_si128(_mm_loadu_si128((const void *)key), mask);
    __m128i same[BUCKET_ENTRIES - 1];
    for (unsigned i = 0; i < BUCKET_ENTRIES - 1; i++) {
        same[i] = _mm_cmpeq_epi32(_mm_and_si128(entries[i], mask), words);
    }
    __m128i lanes = _mm_packs_epi16(_mm_packs_epi32(same[0], same[1]), _mm_packs_epi32(same[2], same[2]));
    __m128i whole = _mm_cmpeq_epi32(lanes, _mm_set1_epi32(-1));
    return bucket +
           lowest_one((unsigned)_mm_movemask_ps(_mm_castsi128_ps(whole)) | 1U << (BUCKET_ENTRIES - 1));
#else
    unsigned same = 1U << (BUCKET_ENTRIES - 1);
    for (unsigned i = 0; i < BUCKET_ENTRIES - 1; i++) {
        same |= (unsigned)!(((bucket[i].head & head_mask) ^ key->head) | (bucket[i].tail ^ key->tail)) << i;
    }
    return bucket + lowest_one(same);
#endif
}

/* Both answer the keys that lie in their own bucket, and list the others in order. */

static size_t answer_short_keys(const id_dictionary *dictionary, id_key *keys, size_t count, id_key **others)
{
    const id_entry *entries = dictionary->entries;
    size_t left = 0;
    for (id_key *key = keys; key < keys + count; key++) {
        id_entry entry = *search_bucket(&entries[key->place], key, UINT64_MAX);
        others[left] = key;
        left += ((entry.head ^ key->head) | (entry.tail ^ key->tail) | !entry.slot_plus_one) != 0;
        *key->target = entry.slot_plus_one - 1;
    }
    return left;
}

static size_t answer_any_keys(const id_dictionary *dictionary, id_key *keys, size_t count, id_key **others)
{
    const id_entry *found[BATCH_KEYS];
    for (size_t i = 0; i < count; i++) {
        uint64_t offset_mask = is_long(keys[i].tail) ? text_offset_mask : 0;
        found[i] = search_bucket(&dictionary->entries[keys[i].place], &keys[i], ~offset_mask);
        uint64_t offset = found[i]->head & offset_mask;
        __builtin_prefetch(dictionary->names.text + min_u64(offset, dictionary->text_bytes));
        __builtin_prefetch(dictionary->names.text + min_u64(offset + keys[i].length, dictionary->text_bytes));
    }
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        *keys[i].target = found[i]->slot_plus_one - 1;
        others[left] = &keys[i];
        left += !entry_holds(dictionary, found[i], &keys[i]);
    }
    return left;
}

static const row_end no_slot = UINT32_MAX;

/* Leaves `no_slot` with the keys that are nowhere. */
static void answer_other_keys(const id_dictionary *dictionary, id_key *const *keys, size_t count)
{
    const id_key *doubtful[BATCH_KEYS];
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        const id_entry *last = &dictionary->entries[keys[i]->place + BUCKET_ENTRIES - 1];
        /* Only a full bucket has passed keys on. A long key may have been mistaken for one with its hash. */
        size_t look_further = (last->slot_plus_one != 0) | (*keys[i]->target != no_slot);
        __builtin_prefetch(last + look_further);
        doubtful[left] = keys[i];
        left += look_further;
    }
    for (size_t i = 0; i < left; i++) {
        *doubtful[i]->target = probe(dictionary, doubtful[i])->slot_plus_one - 1;
    }
}

/* A new id tends to come again soon, and those repeats need not go through the table. */
static void keep_missing_keys(id_batch *batch, id_key *const *keys, size_t count)
{
    id_key *missing = batch->missing;
    id_repeat *repeat = batch->repeats + batch->repeat_count;
    uint64_t end = batch->missing_count;
    for (size_t i = 0; i < count; i++) {
        const id_key *key = keys[i];
        uint32_t *recent = &batch->recent[hash_words(key->head, key->tail) >> (64 - RECENT_BITS)];
        missing[end] = *key;
        uint64_t index = min_u64(*recent, end);
        uint64_t is_missing = *key->target == no_slot;
        uint64_t is_repeat = is_missing & (index < end) & same_id(key, &missing[index]);
        *repeat = (id_repeat){key->target, missing[index].target};
        *recent = (uint32_t)(end - ((end - index) & -is_repeat));
        repeat += is_repeat;
        end += is_missing - is_repeat;
    }
    batch->missing_count = end;
    batch->repeat_count = (uint64_t)(repeat - batch->repeats);
}

static bool reserve(gmine_context *context, id_batch *batch, size_t count)
{
    id_key *missing = with_room(context, batch->missing, &batch->missing_capacity,
                                batch->missing_count + count, sizeof *missing);
    if (!missing) {
        return false;
    }
    batch->missing = missing;
    id_repeat *repeats = with_room(context, batch->repeats, &batch->repeat_capacity,
                                   batch->repeat_count + count, sizeof *repeats);
    batch->repeats = repeats ? repeats : batch->repeats;
    return repeats != NULL;
}

void batch_look_up(id_batch *batch, const id_dictionary *dictionary)
{
    id_key *others[BATCH_KEYS];
    size_t count = batch->waiting_count;
    batch->waiting_count = 0;
    count = fetch_buckets(dictionary, batch->waiting, count)
                ? answer_any_keys(dictionary, batch->waiting, count, others)
                : answer_short_keys(dictionary, batch->waiting, count, others);
    answer_other_keys(dictionary, others, count);
    if (reserve(dictionary->context, batch, count)) {
        keep_missing_keys(batch, others, count);
    } else {
        batch->out_of_memory = true;
    }
}

void batch_free(id_batch *batch)
{
    host_free(batch->missing);
    host_free(batch->repeats);
}
