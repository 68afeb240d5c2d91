#include "api/options/value_types.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "engine/runtime/host_limits.h"
#include "io/pattern/pattern_input.h"
#include "io/read_graph.h"
#include "io/text/text.h"
#include "io/text/words.h"
#include "prims/real_text.h"

/* Returns what follows the digits; NULL if there are none, or they exceed `max`. */
static const char *scan_whole(const char *text, uint64_t max, uint64_t *value)
{
    char *rest = NULL;
    errno = 0;
    *value = strtoull(text, &rest, 10);
    return is_digit(*text) && !errno && *value <= max ? rest : NULL;
}

static bool is_whole(const char *text, uint64_t max, uint64_t *value)
{
    const char *rest = scan_whole(text, max, value);
    return rest && !*rest;
}

/* `auto` is kept as 0, so 0 itself is refused. */
static bool is_auto_or_positive(const char *text, uint64_t max, uint64_t *value)
{
    *value = 0;
    return same_word(text, "auto") || (is_whole(text, max, value) && *value);
}

/* Returns what follows, or NULL. */
static const char *scan_real(const char *text, double *value)
{
    char *rest = NULL;
    *value = real_value(text, &rest);
    return rest > text && rest <= text + strspn(text, "0123456789.eE+-") && isfinite(*value) ? rest : NULL;
}

static bool is_real(const char *text, double *value)
{
    const char *rest = scan_real(text, value);
    return rest && !*rest;
}

static bool parse_switch(const char *text, const char *const *choices, void *field)
{
    (void)text, (void)choices;
    *(bool *)field = true;
    return true;
}

const value_type switch_type = {.parse = parse_switch};

static bool parse_text(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    *(const char **)field = text;
    return true;
}

const value_type text_type = {.parse = parse_text};

static bool parse_choice(const char *text, const char *const *choices, void *field)
{
    int position = find_word(text, choices);
    if (position >= 0) {
        *(int *)field = position;
    }
    return position >= 0;
}

static void print_choice(const void *field, const char *const *choices, char text[VALUE_TEXT_SIZE])
{
    (void)snprintf(text, VALUE_TEXT_SIZE, "%s", choices[*(const int *)field]);
}

const value_type choice_type = {.parse = parse_choice, .print = print_choice};

const char *const per_names[] = {"vertex", "edge", "graph", NULL};

static bool parse_per(const char *text, const char *const *choices, void *field)
{
    int position = find_word(text, choices);
    if (position >= 0) {
        *(per_choice *)field = (per_choice)(PER_VERTEX + find_word(choices[position], per_names));
    }
    return position >= 0;
}

const value_type per_type = {.parse = parse_per};

static bool parse_whole(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    uint64_t value = 0;
    if (!is_whole(text, UINT64_MAX, &value)) {
        return false;
    }
    *(uint64_t *)field = value;
    return true;
}

const value_type whole_type = {.expected = "a whole number", .parse = parse_whole};

static bool parse_positive(const char *text, const char *const *choices, void *field)
{
    uint64_t value = 0;
    return is_whole(text, UINT64_MAX, &value) && value && parse_whole(text, choices, field);
}

const value_type positive_type = {.expected = "a whole number from 1 up", .parse = parse_positive};

static bool parse_sizes(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    uint64_t min = 0;
    const char *rest = scan_whole(text, UINT_MAX, &min);
    uint64_t max = min;
    if (!rest || (*rest && !(*rest == '-' && is_whole(rest + 1, UINT_MAX, &max))) || min > max) {
        return false;
    }
    *(size_range *)field = (size_range){(unsigned)min, (unsigned)max};
    return true;
}

const value_type sizes_type = {.expected = "a size such as 4, or a rising range such as 3-4",
                               .parse = parse_sizes};

static bool parse_clique_sizes(const char *text, const char *const *choices, void *field)
{
    if (!same_word(text, "all")) {
        return parse_sizes(text, choices, field);
    }
    *(size_range *)field = (size_range){3, GMINE_ALL_SIZES};
    return true;
}

const value_type clique_sizes_type = {.expected = "a size such as 4, a rising range such as 3-6, or all",
                                      .parse = parse_clique_sizes};

static bool parse_min_weight(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    input_options *input = field;
    double weight = 0;
    if (!is_real(text, &weight)) {
        return false;
    }
    input->has_min_weight = true;
    input->min_weight = weight;
    return true;
}

const value_type min_weight_type = {.expected = "a number", .parse = parse_min_weight};

static bool parse_condition(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    condition_texts *conditions = field;
    if (conditions->count == MAX_CONDITIONS) {
        return false;
    }
    conditions->items[conditions->count++] = text;
    return true;
}

const value_type condition_type = {.expected = "among the first 16 conditions, which is the limit",
                                   .parse = parse_condition};

static bool parse_anchor(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    anchor_texts *anchors = field;
    if (anchors->count == MAX_QUERY_SIZE) {
        return false;
    }
    anchors->items[anchors->count++] = text;
    return true;
}

const value_type anchor_type = {.expected = "among the first 64 anchors, which is the limit",
                                .parse = parse_anchor};

static bool parse_positive_or_all(const char *text, const char *const *choices, void *field)
{
    if (!same_word(text, "all")) {
        return parse_positive(text, choices, field);
    }
    *(uint64_t *)field = UINT64_MAX;
    return true;
}

const value_type positive_or_all_type = {.expected = "a whole number from 1, or all",
                                         .parse = parse_positive_or_all};

static bool parse_support(const char *text, const char *const *choices, void *field)
{
    support_threshold support = {0};
    double percent = 0;
    const char *rest = scan_real(text, &percent);
    if (rest && !strcmp(rest + strspn(rest, " "), "%") && percent > 0 && percent <= 100) {
        support.billionths = max_u64(1, (uint64_t)llround(percent * ((double)WHOLE_SHARE / 100)));
    } else if (!parse_positive(text, choices, &support.count)) {
        return false;
    }
    *(support_threshold *)field = support;
    return true;
}

const value_type support_type = {.expected = "a whole number from 1, or a share such as 10%",
                                 .parse = parse_support};

static bool parse_fraction(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    double value = 0;
    const char *rest = scan_real(text, &value);
    bool is_percent = rest && !strcmp(rest + strspn(rest, " "), "%");
    value /= is_percent ? 100 : 1;
    if (!rest || (*rest && !is_percent) || value <= 0 || value >= 1) {
        return false;
    }
    *(double *)field = value;
    return true;
}

const value_type fraction_type = {.expected = "a share between 0 and 1, such as 5% or 0.99",
                                  .parse = parse_fraction};

static void print_positive(uint64_t value, char text[VALUE_TEXT_SIZE])
{
    if (value) {
        (void)snprintf(text, VALUE_TEXT_SIZE, "%" PRIu64, value);
    }
}

static bool parse_threads(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    uint64_t threads = 0;
    if (!is_auto_or_positive(text, MAX_THREADS, &threads)) {
        return false;
    }
    *(unsigned *)field = (unsigned)threads;
    return true;
}

static void print_threads(const void *field, const char *const *choices, char text[VALUE_TEXT_SIZE])
{
    (void)choices;
    print_positive(*(const unsigned *)field, text);
}

const value_type threads_type = {
    .expected = "auto or a whole number from 1 to 1024", .parse = parse_threads, .print = print_threads};

static bool parse_batch(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    uint64_t batch = 0;
    if (!is_auto_or_positive(text, (uint64_t)1 << 32, &batch)) {
        return false;
    }
    *(uint64_t *)field = batch;
    return true;
}

static void print_batch(const void *field, const char *const *choices, char text[VALUE_TEXT_SIZE])
{
    (void)choices;
    print_positive(*(const uint64_t *)field, text);
}

const value_type batch_type = {
    .expected = "auto or a whole number from 1 to 4294967296", .parse = parse_batch, .print = print_batch};

/* In the order in which they are tried for printing. A bare letter is binary, as in Slurm and Docker. */
static const struct {
    const char *name;
    uint64_t bytes;
} units[] = {
    {"TiB", 1ULL << 40},
    {"TB", 1000000000000},
    {"GiB", 1 << 30},
    {"GB", 1000000000},
    {"MiB", 1 << 20},
    {"MB", 1000000},
    {"KiB", 1 << 10},
    {"kB", 1000},
    {"", 1},
    {"B", 1},
    {"T", 1ULL << 40},
    {"G", 1 << 30},
    {"M", 1 << 20},
    {"K", 1 << 10},
};

static bool parse_bytes(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    if (same_word(text, "auto")) {
        *(uint64_t *)field = 0;
        return true;
    }
    double amount = 0;
    const char *unit = scan_real(text, &amount);
    for (size_t i = 0; unit && i < ARRAY_LENGTH(units); i++) {
        double bytes = amount * (double)units[i].bytes;
        /* Up to 2^53 a double holds every whole number. */
        if (same_word(unit + strspn(unit, " "), units[i].name) && bytes >= 1 && bytes <= 0x1p53) {
            *(uint64_t *)field = (uint64_t)llround(bytes);
            return true;
        }
    }
    return false;
}

static void print_bytes(const void *field, const char *const *choices, char text[VALUE_TEXT_SIZE])
{
    (void)choices;
    uint64_t bytes = *(const uint64_t *)field;
    for (size_t i = 0; bytes && i < ARRAY_LENGTH(units); i++) {
        if (bytes % units[i].bytes == 0) {
            (void)snprintf(text, VALUE_TEXT_SIZE, "%" PRIu64 "%s", bytes / units[i].bytes, units[i].name);
            return;
        }
    }
}

const value_type bytes_type = {.expected = "auto or an amount from 1B to 8192TiB, such as 512MiB or 8GB",
                               .parse = parse_bytes,
                               .print = print_bytes};

static bool parse_device(const char *text, const char *const *choices, void *field)
{
    context_settings *settings = field;
    const char *digits = after_word(text, "cuda:");
    uint64_t index = 0;
    bool has_index = digits && is_whole(digits, INT_MAX, &index);
    int kind = has_index ? DEVICE_CUDA : find_word(text, choices);
    if (kind < 0) {
        return false;
    }
    settings->device = (device_kind)kind;
    settings->has_device_index = has_index;
    settings->device_index = (int)index;
    return true;
}

static void print_device(const void *field, const char *const *choices, char text[VALUE_TEXT_SIZE])
{
    const context_settings *settings = field;
    if (settings->has_device_index) {
        (void)snprintf(text, VALUE_TEXT_SIZE, "cuda:%d", settings->device_index);
    } else {
        print_choice(&settings->device, choices, text);
    }
}

/* By spelling, "gpu" is nearest to its opposite. */
static const char *suggest_device(const char *text)
{
    return after_word(text, "gpu") ? "cuda" : NULL;
}

const value_type device_type = {"auto, cpu, cuda or cuda:N", parse_device, print_device, suggest_device};

static bool parse_device_share(const char *text, const char *const *choices, void *field)
{
    (void)choices;
    context_settings *settings = field;
    bool given = !same_word(text, "auto");
    double share = 0;
    if (given && !(is_real(text, &share) && share >= 0 && share <= 1)) {
        return false;
    }
    settings->has_device_share = given;
    settings->device_share = share;
    return true;
}

/* With as many digits as it takes to read the same number back. */
static void print_device_share(const void *field, const char *const *choices, char text[VALUE_TEXT_SIZE])
{
    (void)choices;
    const context_settings *settings = field;
    if (settings->has_device_share) {
        char real[REAL_TEXT_SIZE];
        double share = fabs(settings->device_share);
        int digits = DBL_DIG;
        while (real_value(real_text(share, digits, real), NULL) != share && digits < DBL_DECIMAL_DIG) {
            digits++;
        }
        (void)snprintf(text, VALUE_TEXT_SIZE, "%.*s%s", VALUE_TEXT_SIZE - 3, real,
                       strpbrk(real, ".e") ? "" : ".0");
    }
}

const value_type device_share_type = {
    .expected = "auto or a number from 0 to 1", .parse = parse_device_share, .print = print_device_share};
