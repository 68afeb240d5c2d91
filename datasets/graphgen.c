/* Writes a benchmark graph as a text edge list on standard output.
 *
 *   build/graphgen social 22 > social22.el
 *
 * The bytes depend on the arguments alone (integer arithmetic, one random stream per chunk), so
 * published counts hold on every machine. Like real edge lists, the output has repeated edges, self-loops
 * and gaps in its ids.
 *
 *   rmat S    Graph500 parameters (0.57, 0.19, 0.19), 16 * 2^S lines: a few huge hubs.
 *   social S  overlapping communities, some of them near-cliques, over a skewed background.
 *
 * A third argument spells the same graph's ids in another way, or adds times; see `id_styles`.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERTICES_PER_CHUNK = 1024, MAX_COMMUNITY = 1024, MAX_LINE_BYTES = 64, SECONDS_TIMED = 30 * 24 * 3600 };

typedef struct {
    const char *name, *prefix, *suffix;
    bool wide;  /* The number is spread over 18 digits. */
    bool timed; /* A third column has a time. */
} id_style;

static const id_style id_styles[] = {
    {"numbers", "", "", false, false}, {"wide", "", "", true, false},
    {"text", "v", "", false, false},   {"long-text", "user", "@example.org", false, false},
    {"timed", "", "", false, true},
};

typedef struct {
    uint64_t random_state, time_state; /* Times leave the edges as they are. */
    int scale;
    const id_style *ids;
    char *text;
    size_t length, capacity;
} chunk;

/* _Exit(), since other threads are still running. */
static _Noreturn void fail(void)
{
    perror("graphgen");
    _Exit(EXIT_FAILURE);
}

/* SplitMix64 */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static uint32_t below(chunk *c, uint32_t bound)
{
    return (uint32_t)(((next_random(&c->random_state) >> 32) * bound) >> 32);
}

/* A permutation of [0, 2^scale), so that an id says nothing about degree or community. */
static uint32_t scramble(uint32_t v, int scale)
{
    uint32_t mask = (1U << scale) - 1;
    v = (v * 0x9e3779b1U + 0x7f4a7c15U) & mask;
    v ^= v >> (scale / 2);
    v = (v * 0x85ebca6bU) & mask;
    return v ^ (v >> (scale / 2));
}

/* An odd factor permutes the 59-bit numbers, so ids stay distinct. */
static uint64_t widen(uint64_t id)
{
    return 100000000000000000U + id * 0x9e3779b97f4a7c15U % ((uint64_t)1 << 59);
}

static char *put_text(char *end, const char *text)
{
    while (*text) {
        *end++ = *text++;
    }
    return end;
}

static char *put_number(char *end, uint64_t number)
{
    char digits[20];
    int count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    while (count) {
        *end++ = digits[--count];
    }
    return end;
}

static char *put_id(const chunk *c, char *end, uint32_t v)
{
    uint64_t id = scramble(v, c->scale);
    return put_text(put_number(put_text(end, c->ids->prefix), c->ids->wide ? widen(id) : id), c->ids->suffix);
}

static void put_edge(chunk *c, uint32_t u, uint32_t v)
{
    if (c->length + MAX_LINE_BYTES > c->capacity) {
        c->capacity = 2 * c->capacity + 4096;
        char *grown = realloc(c->text, c->capacity);
        if (!grown) {
            fail();
        }
        c->text = grown;
    }
    char *end = put_id(c, put_text(put_id(c, c->text + c->length, u), " "), v);
    if (c->ids->timed) {
        end = put_number(put_text(end, " "), next_random(&c->time_state) % SECONDS_TIMED);
    }
    c->length = (size_t)(put_text(end, "\n") - c->text);
}

static void rmat_chunk(chunk *c)
{
    for (int e = 0; e < 16 * VERTICES_PER_CHUNK; e++) {
        uint32_t u = 0;
        uint32_t v = 0;
        for (int bit = 0; bit < c->scale; bit++) {
            uint32_t r = below(c, 100);
            u = 2 * u + (r >= 76);
            v = 2 * v + ((r >= 57 && r < 76) || r >= 95);
        }
        put_edge(c, u, v);
    }
}

/* Each bit leans towards 0, which makes degrees roughly log-normal. */
static uint32_t popular_vertex(chunk *c)
{
    uint32_t v = 0;
    for (int bit = 0; bit < c->scale; bit++) {
        v = 2 * v + (below(c, 100) >= 68);
    }
    return v;
}

static void put_community(chunk *c)
{
    uint32_t level = 0;
    while (level < 7 && below(c, 100) < 33) {
        level++;
    }
    uint32_t size = (4U << level) + below(c, 4U << level);
    uint32_t start = below(c, 1U << c->scale);
    uint32_t members[MAX_COMMUNITY];
    for (uint32_t i = 0; i < size; i++) {
        members[i] = below(c, 100) < 15 ? popular_vertex(c) : start + below(c, 8 * size);
    }

    static const uint32_t density_per_mille[8] = {900, 750, 600, 450, 300, 150, 60, 20};
    static const uint32_t near_clique_per_mille[8] = {1000, 1000, 1000, 1000, 850, 600, 60, 20};
    uint32_t density = (below(c, 100) < 10 ? near_clique_per_mille : density_per_mille)[level];
    for (uint32_t i = 0; i < size; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (below(c, 1000) < density) {
                put_edge(c, members[i], members[j]);
            }
        }
    }
}

static void social_chunk(chunk *c)
{
    for (int i = 0; i < VERTICES_PER_CHUNK / 12; i++) {
        put_community(c);
    }
    for (int e = 0; e < 3 * VERTICES_PER_CHUNK; e++) {
        uint32_t u = popular_vertex(c);
        put_edge(c, u, popular_vertex(c));
    }
}

static const id_style *find_id_style(const char *name)
{
    for (size_t i = 0; i < sizeof id_styles / sizeof *id_styles; i++) {
        if (!strcmp(name, id_styles[i].name)) {
            return &id_styles[i];
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    char *rest = NULL;
    long scale = argc == 3 || argc == 4 ? strtol(argv[2], &rest, 10) : 0;
    bool rmat = scale && !strcmp(argv[1], "rmat");
    const id_style *ids = argc == 4 ? find_id_style(argv[3]) : id_styles;
    if (scale < 10 || scale > 30 || *rest || !(rmat || !strcmp(argv[1], "social")) || !ids) {
        (void)fputs(
            "usage: graphgen rmat|social SCALE [numbers|wide|text|long-text|timed]   (SCALE from 10 to 30)\n",
            stderr);
        return 2;
    }
    long chunks = (1L << scale) / VERTICES_PER_CHUNK;
#pragma omp parallel
    {
        chunk c = {.scale = (int)scale, .ids = ids};
#pragma omp for ordered schedule(static, 1)
        for (long i = 0; i < chunks; i++) {
            c.length = 0;
            c.random_state = (uint64_t)i << 8 | (uint64_t)scale;
            c.random_state = next_random(&c.random_state);
            c.time_state = ~c.random_state;
            (rmat ? rmat_chunk : social_chunk)(&c);
#pragma omp ordered
            if (fwrite(c.text, 1, c.length, stdout) != c.length) {
                fail();
            }
        }
        free(c.text);
    }
    if (fflush(stdout)) {
        fail();
    }
    return 0;
}
