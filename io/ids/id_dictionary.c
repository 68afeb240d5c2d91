#include "io/ids/id_dictionary.h"

#include <inttypes.h>

#include "engine/runtime/cpu/thread_pool.h"
#include "io/ids/id_table.h"

enum { FIRST_PLACE_BITS = 8, PREFETCH_DISTANCE = 16, PARALLEL_FROM = 2048 };

static bool claim_if(id_entry *entry, uint32_t *expected, uint32_t claim)
{
    return __atomic_compare_exchange_n(&entry->slot_plus_one, expected, claim, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

typedef struct {
    const id_entry *old_entries;
    id_entry *entries;
    unsigned bits;
} rehashing;

static void move_entries(void *shared, uint64_t first, uint64_t end)
{
    const rehashing *job = shared;
    id_entry *entries = job->entries;
    for (uint64_t i = first; i < end; i++) {
        const id_entry *old = &job->old_entries[i];
        if (old->slot_plus_one) {
            uint64_t place = home_place(head_without_offset(old), old->tail, job->bits);
            while (!claim_if(&entries[place], &(uint32_t){0}, old->slot_plus_one)) {
                place = next_place(place, job->bits);
            }
            entries[place].head = old->head;
            entries[place].tail = old->tail;
        }
    }
}

/* Keeps the table at most half full, and at most three quarters should every missing key be new. */
static gmine_status reserve_entries(id_dictionary *dictionary, uint64_t missing)
{
    uint64_t count = dictionary->count;
    unsigned bits = max_u32(bit_width(max_u64(2 * count, (count + missing) * 4 / 3)), FIRST_PLACE_BITS);
    if (bits <= dictionary->place_bits) {
        return GMINE_OK;
    }
    id_entry *entries = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(dictionary->context, entries, (uint64_t)1 << bits));
    uint64_t old_size = dictionary->entries ? (uint64_t)1 << dictionary->place_bits : 0;
    run_ranges(dictionary->context->pool, old_size, (uint64_t)4 * PARALLEL_FROM, move_entries,
               &(rehashing){dictionary->entries, entries, bits});
    host_free(dictionary->entries);
    dictionary->entries = entries;
    dictionary->place_bits = bits;
    return GMINE_OK;
}

static gmine_status reserve_names(id_dictionary *dictionary, uint64_t count, uint64_t bytes)
{
    name_table *names = &dictionary->names;
    uint64_t *values =
        with_room(dictionary->context, names->values, &dictionary->name_capacity, count, sizeof *values);
    if (!values) {
        return GMINE_ERROR_MEMORY;
    }
    names->values = values;
    if (!dictionary->holds_text) {
        return GMINE_OK;
    }
    if (bytes > text_offset_mask) {
        return SET_ERROR(dictionary->context, GMINE_ERROR_INPUT, "the ids pass the limit of 1 TiB of text");
    }
    char *text = with_room(dictionary->context, names->text, &dictionary->text_capacity, bytes, 1);
    names->text = text ? text : names->text;
    return text ? GMINE_OK : GMINE_ERROR_MEMORY;
}

static gmine_status too_many_ids(const id_dictionary *dictionary)
{
    return SET_ERROR(dictionary->context, GMINE_ERROR_INPUT,
                     "there are too many ids; the limit is %" PRIu32 " vertices", MAX_VERTICES);
}

/* Returns the offset for the next text. */
static uint64_t store(id_dictionary *dictionary, const id_key *key, uint32_t slot, uint64_t offset)
{
    dictionary->entries[key->place] =
        (id_entry){is_long(key->tail) ? key->head | offset : key->head, key->tail, slot + 1};
    dictionary->names.values[slot] = dictionary->holds_text ? offset : key->head;
    if (dictionary->holds_text) {
        memcpy(dictionary->names.text + offset, key->text, key->length);
    }
    return offset + key->length + 1;
}

gmine_status dictionary_create(gmine_context *context, bool holds_text, id_dictionary *dictionary)
{
    *dictionary = (id_dictionary){.context = context, .holds_text = holds_text};
    RETURN_IF_FAILED(reserve_entries(dictionary, 0));
    return reserve_names(dictionary, 0, 0);
}

void dictionary_free(id_dictionary *dictionary)
{
    host_free(dictionary->entries);
    name_table_free(&dictionary->names);
    *dictionary = (id_dictionary){0};
}

void dictionary_take_names(id_dictionary *dictionary, name_table *names)
{
    *names = dictionary->names;
    dictionary->names = (name_table){0};
    dictionary_free(dictionary);
}

bool dictionary_find(const id_dictionary *dictionary, id_key key, uint32_t *slot)
{
    key.place = home_place(key.head, key.tail, dictionary->place_bits);
    uint32_t slot_plus_one = probe(dictionary, &key)->slot_plus_one;
    *slot = slot_plus_one - 1;
    return slot_plus_one != 0;
}

gmine_status dictionary_add(id_dictionary *dictionary, id_key key, uint32_t *slot)
{
    if (dictionary_find(dictionary, key, slot)) {
        return GMINE_OK;
    }
    if (dictionary->count == MAX_VERTICES) {
        return too_many_ids(dictionary);
    }
    RETURN_IF_FAILED(reserve_entries(dictionary, 1));
    RETURN_IF_FAILED(
        reserve_names(dictionary, dictionary->count + 1, dictionary->text_bytes + key.length + 1));
    key.place = home_place(key.head, key.tail, dictionary->place_bits);
    key.place = (uint64_t)(probe(dictionary, &key) - dictionary->entries);
    *slot = dictionary->count++;
    dictionary->text_bytes = store(dictionary, &key, *slot, dictionary->text_bytes);
    return GMINE_OK;
}

/* Within a round, a new entry holds a claim in place of a slot: a number above every slot, which names a
 * missing key and rises in the order of reading. */
typedef struct {
    id_dictionary *dictionary;
    id_batch *batches;
    uint32_t first_claim;
    unsigned index_bits;
} claim_round;

static uint32_t claim_of(const claim_round *round, uint64_t batch, uint64_t index)
{
    return round->first_claim + (uint32_t)(batch << round->index_bits | index);
}

static bool claim_is_for(const claim_round *round, uint32_t claim, const id_key *key)
{
    if (claim < round->first_claim) {
        return false;
    }
    uint64_t number = claim - round->first_claim;
    uint64_t index = number & (((uint64_t)1 << round->index_bits) - 1);
    return same_id(key, &round->batches[number >> round->index_bits].missing[index]);
}

/* Finds each missing key a place, where the earliest claim for the same id stands. */
static void stake_claims(void *shared, uint64_t batch)
{
    const claim_round *round = shared;
    id_entry *entries = round->dictionary->entries;
    unsigned place_bits = round->dictionary->place_bits;
    id_key *keys = round->batches[batch].missing;
    uint64_t count = round->batches[batch].missing_count;
    for (uint64_t i = 0; i < count; i++) {
        keys[i].place = home_place(keys[i].head, keys[i].tail, place_bits);
    }
    for (uint64_t i = 0; i < count; i++) {
        __builtin_prefetch(&entries[keys[min_u64(i + PREFETCH_DISTANCE, count - 1)].place], 1);
        id_key *key = &keys[i];
        uint32_t claim = claim_of(round, batch, i);
        const id_entry *bucket = &entries[key->place];
        for (unsigned j = 0; j < BUCKET_ENTRIES - 1; j++) {
            /* Entries from earlier rounds come first. Counting them spares a branch on each. */
            key->place +=
                __atomic_load_n(&bucket[j].slot_plus_one, __ATOMIC_RELAXED) - 1 < round->first_claim - 1;
        }
        uint32_t standing = __atomic_load_n(&entries[key->place].slot_plus_one, __ATOMIC_RELAXED);
        for (;;) {
            if (standing && !claim_is_for(round, standing, key)) {
                key->place = next_place(key->place, place_bits);
                standing = __atomic_load_n(&entries[key->place].slot_plus_one, __ATOMIC_RELAXED);
            } else if ((standing && standing < claim) || claim_if(&entries[key->place], &standing, claim)) {
                break;
            }
        }
    }
}

/* Moves the keys whose claims stood to the front, in their order. */
static void gather_new_keys(void *shared, uint64_t index)
{
    const claim_round *round = shared;
    const id_entry *entries = round->dictionary->entries;
    id_batch *batch = &round->batches[index];
    batch->new_count = batch->new_bytes = 0;
    for (uint64_t i = 0; i < batch->missing_count; i++) {
        id_key key = batch->missing[i];
        if (entries[key.place].slot_plus_one == claim_of(round, index, i)) {
            batch->missing[i] = batch->missing[batch->new_count];
            batch->missing[batch->new_count++] = key;
            batch->new_bytes += key.length + 1;
        }
    }
}

static void store_new_keys(void *shared, uint64_t index)
{
    const claim_round *round = shared;
    const id_batch *batch = &round->batches[index];
    uint64_t offset = batch->first_byte;
    for (uint64_t i = 0; i < batch->new_count; i++) {
        offset = store(round->dictionary, &batch->missing[i], (uint32_t)(batch->first_slot + i), offset);
    }
}

static void answer_missing_keys(void *shared, uint64_t index)
{
    const claim_round *round = shared;
    const id_entry *entries = round->dictionary->entries;
    id_batch *batch = &round->batches[index];
    for (uint64_t i = 0; i < batch->missing_count; i++) {
        *batch->missing[i].target = entries[batch->missing[i].place].slot_plus_one - 1;
    }
    for (uint64_t i = 0; i < batch->repeat_count; i++) {
        *batch->repeats[i].target = *batch->repeats[i].first;
    }
    batch->missing_count = batch->repeat_count = 0;
}

gmine_status dictionary_add_batches(id_dictionary *dictionary, id_batch *batches, unsigned batch_count)
{
    claim_round round = {dictionary, batches, dictionary->count + 1, 0};
    uint64_t missing = 0;
    for (unsigned i = 0; i < batch_count; i++) {
        if (batches[i].out_of_memory) {
            return GMINE_ERROR_MEMORY;
        }
        missing += batches[i].missing_count;
        round.index_bits = max_u32(round.index_bits, bit_width(batches[i].missing_count));
    }
    if (!missing) {
        return GMINE_OK;
    }
    if (dictionary->count + ((uint64_t)batch_count << round.index_bits) > MAX_VERTICES) {
        return too_many_ids(dictionary);
    }
    RETURN_IF_FAILED(reserve_entries(dictionary, missing));
    thread_pool *pool = missing >= PARALLEL_FROM ? dictionary->context->pool : NULL;
    run_items(pool, batch_count, true, stake_claims, &round);
    run_items(pool, batch_count, true, gather_new_keys, &round);
    for (unsigned i = 0; i < batch_count; i++) {
        batches[i].first_slot = dictionary->count;
        batches[i].first_byte = dictionary->text_bytes;
        dictionary->count += (uint32_t)batches[i].new_count;
        dictionary->text_bytes += batches[i].new_bytes;
    }
    RETURN_IF_FAILED(reserve_names(dictionary, dictionary->count, dictionary->text_bytes));
    run_items(pool, batch_count, true, store_new_keys, &round);
    run_items(pool, batch_count, true, answer_missing_keys, &round);
    return GMINE_OK;
}
