#include "io/layout/similar_ids.h"

#include "engine/runtime/host_memory.h"
#include "io/ids/key_sort.h"
#include "prims/integers.h"

enum { COMPARED_IDS = 1 << 16, ACCENTED = 0x110000 };

typedef struct {
    uint64_t letters; /* A hash. */
    uint64_t shape;   /* The same, with all accented letters alike, however they are composed. */
    bool has_separate_accent;
} plain_form;

static bool within(uint32_t code, uint32_t first, uint32_t last)
{
    return code >= first && code <= last;
}

/* Of valid UTF-8. */
static uint32_t take_character(const unsigned char **text)
{
    uint32_t code = *(*text)++;
    unsigned more = (unsigned)(code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
    for (code &= more ? 0x3FU >> more : 0x7FU; more; more--) {
        code = code << 6 | (*(*text)++ & 0x3FU);
    }
    return code;
}

/* Full-width forms become ASCII, and Latin, Greek and Cyrillic capitals small letters. */
static uint32_t fold(uint32_t code)
{
    code -= within(code, 0xFF01, 0xFF5E) ? 0xFF01 - '!' : 0;
    bool capital = within(code, 'A', 'Z') || within(code, 0xC0, 0xDE) || within(code, 0x391, 0x3A9) ||
                   within(code, 0x410, 0x42F);
    return capital ? code + 0x20 : code;
}

/* Punctuation, quotes, and spaces that are hard to see. */
static bool is_filler(uint32_t code)
{
    return (code < 0x80 && is_one_of((char)code, " .,:;'\"()[]{}")) || code == 0xA0 ||
           within(code, 0x2000, 0x200F) || within(code, 0x2018, 0x201F) || code == 0x3000 || code == 0xFEFF;
}

/* Fillers count only between other characters, and all alike, so that 1.10 is not 11.0. */
static plain_form plain_form_of(const char *name)
{
    plain_form form = {0};
    uint64_t shape_before = 0;
    uint32_t gap = 0;
    for (const unsigned char *text = (const unsigned char *)name; *text;) {
        uint32_t code = fold(take_character(&text));
        if (is_filler(code)) {
            gap = form.letters ? 1U << 24 : 0;
            continue;
        }
        bool is_accent = within(code, 0x300, 0x36F);
        bool accented = is_accent || within(code, 0xC0, 0x24F) || within(code, 0x1E00, 0x1EFF);
        shape_before = is_accent ? shape_before : form.shape + gap;
        form.letters = mix_bits(form.letters + gap + code);
        form.shape = mix_bits(shape_before + (accented ? ACCENTED : code));
        form.has_separate_accent |= is_accent;
        gap = 0;
    }
    return form;
}

static const char *id_of(const edge_list *edges, uint64_t slot)
{
    return edges->ids.text + edges->ids.values[slot];
}

static bool are_similar(const edge_list *edges, uint64_t first, uint64_t second)
{
    plain_form a = plain_form_of(id_of(edges, first));
    plain_form b = plain_form_of(id_of(edges, second));
    return a.letters && (first < edges->ids.second_side) == (second < edges->ids.second_side) &&
           (a.letters == b.letters || a.has_separate_accent != b.has_separate_accent);
}

gmine_status tell_of_similar_ids(const text_source *source, const edge_list *edges)
{
    uint32_t count = names_are_numbers(&edges->ids) ? 0 : min_u32(edges->slot_count, COMPARED_IDS);
    keyed_value *ids = NULL;
    gmine_status status = GMINE_OK;
    if (!count) {
        return GMINE_OK;
    }
    TRY(HOST_ALLOCATE(source->context, ids, count));
    for (uint32_t slot = 0; slot < count; slot++) {
        ids[slot] = (keyed_value){plain_form_of(id_of(edges, slot)).shape, slot};
    }
    TRY(sort_by_key(source->context, &ids, count));
    for (uint32_t i = 1; i < count; i++) {
        if (ids[i - 1].key == ids[i].key && are_similar(edges, ids[i - 1].value, ids[i].value)) {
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
