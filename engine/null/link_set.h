/* Links at numbered places, which can be found by their ends, and replaced without a search.
 *
 * A bucket of the hash table is one word: a byte of the hash for each of seven links, and the number of links
 * that found it full and went on. So a search seldom reads more than that word, and the words stay in the
 * cache far longer than the links would. On a GPU they would not stay, so each lies beside its places. There,
 * threads may also remove and put different links at once, but not while others search. */
#pragma once

#include "engine/runtime/host_memory.h"
#include "prims/draws.h"
#include "prims/integers.h"
#include "prims/packed_edge.h"

enum { BUCKET_BYTES = 8, PASSED_BYTE = BUCKET_BYTES - 1, USUAL_LINKS_PER_BUCKET = 3, TAG_IS_USED = 0x80 };

#define NO_PLACE UINT64_MAX

typedef struct __attribute__((aligned(16))) {
    packed_edge ends;
    uint64_t slot; /* Doubled, plus 1 if it had to pass a full bucket. */
} placed_link;

typedef struct {
    placed_link *links;
    uint64_t *buckets;
    uint64_t *places; /* By slot, which is a byte of a bucket. */
    uint64_t bucket_count;
    bool tells_direction;
} link_set;

#ifdef __CUDACC__
enum { BUCKET_STRIDE = BUCKET_BYTES };
#else
enum { BUCKET_STRIDE = 1 };
#endif

HOST_DEVICE uint64_t buckets_for(uint64_t link_count)
{
    return link_count / USUAL_LINKS_PER_BUCKET + 1;
}

HOST_DEVICE uint64_t link_set_words(uint64_t link_count)
{
    return round_up(buckets_for(link_count) * (BUCKET_BYTES + (BUCKET_STRIDE == 1)) + 2 * link_count,
                    BUCKET_BYTES);
}

/* It is empty once the words of its buckets are zero. */
HOST_DEVICE link_set link_set_in(uint64_t *words, uint64_t link_count, bool tells_direction)
{
    uint64_t count = buckets_for(link_count);
    uint64_t *links = words + count * BUCKET_BYTES;
    link_set set = {(placed_link *)links, BUCKET_STRIDE == 1 ? links + 2 * link_count : words + PASSED_BYTE,
                    words, count, tells_direction};
    return set;
}

HOST_DEVICE uint64_t *bucket_word(const link_set *set, uint64_t bucket)
{
    return set->buckets + bucket * BUCKET_STRIDE;
}

/* Fails if another thread has changed the word from what was `seen`, which it then brings up to date. */
HOST_DEVICE_INLINED bool replace_word(uint64_t *word, uint64_t *seen, uint64_t wanted)
{
#ifdef __CUDA_ARCH__
    uint64_t expected = *seen;
    *seen = atomicCAS((unsigned long long *)word, expected, wanted);
    return *seen == expected;
#else
    (void)seen;
    *word = wanted;
    return true;
#endif
}

typedef struct {
    packed_edge ends;
    uint64_t bucket, tag;
} link_key;

HOST_DEVICE_INLINED packed_edge ends_as_told_apart(const link_set *set, packed_edge ends)
{
    return set->tells_direction ? ends : edge_order_ends(ends);
}

HOST_DEVICE_INLINED link_key key_of_link(const link_set *set, packed_edge ends)
{
    ends = ends_as_told_apart(set, ends);
    uint64_t hash = mix_bits(ends);
    link_key key = {ends, scaled_below(hash, set->bucket_count), (hash & UINT8_MAX) | TAG_IS_USED};
    return key;
}

HOST_DEVICE_INLINED uint64_t next_bucket(const link_set *set, uint64_t bucket)
{
    return bucket + 1 < set->bucket_count ? bucket + 1 : 0;
}

HOST_DEVICE_INLINED uint64_t in_each_tag(uint64_t byte)
{
    return byte * 0x0001010101010101U;
}

HOST_DEVICE_INLINED uint64_t place_of_link(const link_set *set, link_key key)
{
    for (uint64_t bucket = key.bucket, left = set->bucket_count; left;
         bucket = next_bucket(set, bucket), left--) {
        uint64_t word = *bucket_word(set, bucket);
        uint64_t differences = word ^ in_each_tag(key.tag);
        /* Marks every used byte that is equal, and now and then one more. */
        for (uint64_t alike = (differences - in_each_tag(1)) & ~differences & in_each_tag(TAG_IS_USED); alike;
             alike &= alike - 1) {
            uint64_t place = set->places[bucket * BUCKET_BYTES + lowest_one(alike) / 8];
            if (ends_as_told_apart(set, set->links[place].ends) == key.ends) {
                return place;
            }
        }
        if (!(word >> 8 * PASSED_BYTE)) {
            break;
        }
    }
    return NO_PLACE;
}

/* A number that has reached its limit stays there. */
HOST_DEVICE_INLINED uint64_t with_passing(uint64_t word, uint64_t change)
{
    return word + (word >> 8 * PASSED_BYTE == UINT8_MAX ? 0 : change << 8 * PASSED_BYTE);
}

HOST_DEVICE_INLINED void put_link(const link_set *set, uint64_t place, packed_edge ends, link_key key)
{
    uint64_t bucket = key.bucket;
    for (uint64_t word = *bucket_word(set, bucket);;) {
        uint64_t unused = ~word & in_each_tag(TAG_IS_USED);
        uint64_t byte = unused ? lowest_one(unused) / 8 : 0;
        if (unused && replace_word(bucket_word(set, bucket), &word, word | key.tag << 8 * byte)) {
            placed_link link = {ends, 2 * (bucket * BUCKET_BYTES + byte) + (bucket != key.bucket)};
            set->places[bucket * BUCKET_BYTES + byte] = place;
            set->links[place] = link;
            return;
        }
        if (!unused && replace_word(bucket_word(set, bucket), &word, with_passing(word, 1))) {
            bucket = next_bucket(set, bucket);
            word = *bucket_word(set, bucket);
        }
    }
}

HOST_DEVICE_INLINED uint64_t bucket_of_link(placed_link link)
{
    return link.slot / 2 / BUCKET_BYTES;
}

/* Put another link at the place before the next search. */
HOST_DEVICE_INLINED void remove_link(const link_set *set, uint64_t place)
{
    placed_link link = set->links[place];
    uint64_t last = bucket_of_link(link);
    uint64_t others = ~((uint64_t)UINT8_MAX << 8 * (link.slot / 2 % BUCKET_BYTES));
#ifdef __CUDA_ARCH__
    atomicAnd((unsigned long long *)bucket_word(set, last), others);
#else
    *bucket_word(set, last) &= others;
#endif
    for (uint64_t bucket = link.slot % 2 ? key_of_link(set, link.ends).bucket : last; bucket != last;
         bucket = next_bucket(set, bucket)) {
        for (uint64_t word = *bucket_word(set, bucket);
             !replace_word(bucket_word(set, bucket), &word, with_passing(word, UINT64_MAX));) {
        }
    }
}
