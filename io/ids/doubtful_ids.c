#include "io/ids/doubtful_ids.h"

#include <utf8proc.h>

#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/host_memory.h"
#include "io/rows/row_findings.h"
#include "io/text/numbers.h"
#include "io/text/unicode.h"
#include "prims/integers.h"

enum { COMPARED_IDS = 1 << 16, LONGEST_DECOMPOSITION = 32, TELLING_IDS = 4 };

/* Punctuation, quotes, and spaces that are hard to see. */
static bool is_filler(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return (character < 0x80 && is_one_of((char)character, ".,:;'\"()[]{}")) ||
           category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_PI || category == UTF8PROC_CATEGORY_PF;
}

/* A hash of the name in small letters and in Unicode's form NFKD; 0 if it holds only fillers. Fillers count
 * only between other characters, and all alike, so that 1.10 is not 11.0. */
static uint64_t plain_form_of(const char *name)
{
    uint64_t hash = 0;
    uint32_t gap = 0;
    for (span rest = span_of(name); rest.length;) {
        int32_t parts[LONGEST_DECOMPOSITION];
        /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the options are bits. */
        utf8proc_option_t form = UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD;
        utf8proc_ssize_t count =
            utf8proc_decompose_char(take_character(&rest), parts, LONGEST_DECOMPOSITION, form, NULL);
        for (utf8proc_ssize_t i = 0; i < count && i < LONGEST_DECOMPOSITION; i++) {
            bool filler = is_filler(parts[i]);
            hash = filler ? hash : mix_bits(hash + gap + (uint32_t)parts[i]);
            gap = filler && hash ? 1U << 24 : 0;
        }
    }
    return hash;
}

static const char *id_of(const edge_list *edges, uint64_t slot)
{
    return edges->ids.text + edges->ids.values[slot];
}

static bool on_one_side(const edge_list *edges, uint64_t first, uint64_t second)
{
    return (first < edges->ids.second_side) == (second < edges->ids.second_side);
}

static gmine_status tell_of_similar_ids(const text_source *source, const edge_list *edges)
{
    uint32_t count = min_u32(edges->slot_count, COMPARED_IDS);
    keyed_value *ids = NULL;
    gmine_status status = GMINE_OK;
    if (!count) {
        return GMINE_OK;
    }
    TRY(HOST_ALLOCATE(source->context, ids, count));
    for (uint32_t slot = 0; slot < count; slot++) {
        ids[slot] = (keyed_value){plain_form_of(id_of(edges, slot)), slot};
    }
    TRY(sort_by_key(source->context, &ids, count));
    for (uint32_t i = 1; i < count; i++) {
        if (ids[i].key && ids[i - 1].key == ids[i].key &&
            on_one_side(edges, ids[i - 1].value, ids[i].value)) {
            excerpt first = excerpt_of(span_of(id_of(edges, ids[i - 1].value)));
            excerpt second = excerpt_of(span_of(id_of(edges, ids[i].value)));
            source_tell(source, GMINE_NOTE, 0,
                        "%s and %s are two vertices, though they differ only in letter case, punctuation, "
                        "spaces or Unicode form",
                        first.text, second.text);
            break;
        }
    }
done:
    host_free(ids);
    return status;
}

static void warn_of_missing_value(const text_source *source, const size_t columns[2], const edge_list *edges,
                                  uint32_t slot)
{
    uint64_t rows = 0;
    for (size_t block = 0; block < edges->block_count; block++) {
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            rows += edge_first(edges->blocks[block].rows[i]) == slot ||
                    edge_second(edges->blocks[block].rows[i]) == slot;
        }
    }
    const char *id = id_of(edges, slot);
    source_tell(source, GMINE_WARNING, 0,
                "\"%s\" may be a missing value, but was read as a vertex (rows: %" PRIu64
                "); --keep '%zu!=%s' --keep '%zu!=%s' drops those rows, and --ids text keeps them",
                id, rows, columns[0] + 1, id, columns[1] + 1, id);
}

/* A spreadsheet keeps 15 digits of a number, and writes zeros for the rest. */
static void warn_of_lost_digits(const text_source *source, const edge_list *edges)
{
    const uint64_t first_of_16_digits = 1000000000000000;
    uint32_t slot = edges->slot_count;
    for (; slot && name_number(&edges->ids, slot - 1) >= first_of_16_digits; slot--) {
        for (uint64_t id = name_number(&edges->ids, slot - 1); id >= first_of_16_digits; id /= 10) {
            if (id % 10) {
                return;
            }
        }
    }
    if (edges->slot_count - slot >= TELLING_IDS) {
        char digits[NAME_NUMBER_SIZE];
        warn_of_rounded_ids(source, &(finding){edges->slot_count - slot, 0,
                                               excerpt_of(span_of(name_text(&edges->ids, slot, digits)))});
    }
}

gmine_status tell_of_doubtful_ids(const text_source *source, const size_t columns[2], const edge_list *edges)
{
    if (names_are_numbers(&edges->ids)) {
        warn_of_lost_digits(source, edges);
        return GMINE_OK;
    }
    row_findings findings = {0};
    for (uint32_t slot = 0; slot < edges->slot_count; slot++) {
        span id = span_of(id_of(edges, slot));
        if (is_missing_value(id)) {
            warn_of_missing_value(source, columns, edges, slot);
        } else if (is_digit(*id.start) && looks_rounded(id)) {
            add_finding(&findings, FOUND_ROUNDED_ID, 0, id);
        }
    }
    warn_of_rounded_ids(source, &findings.found[FOUND_ROUNDED_ID]);
    return tell_of_similar_ids(source, edges);
}
