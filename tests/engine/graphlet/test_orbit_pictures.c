/* Draws the pictures of docs/orbits.md from the engine's own numbering, and checks that they are current.
 * With the argument "redraw" it replaces them. */
#include <stdlib.h>
#include <string.h>

#include "engine/graphlet/orbit_list.h"
#include "tests/support/expect.h"

enum { PANELS_ACROSS = 6, PANEL_WIDTH = 150, PANEL_HEIGHT = 160, MOST_PICTURE_BYTES = 1 << 16 };

typedef struct {
    int x, y;
} point;

/* Each size has a polygon, and a smaller one with its centre. */
static const point frames[MAX_GRAPHLET_SIZE + 1][2][MAX_GRAPHLET_SIZE] = {
    [2] = {{{-40, 0}, {40, 0}}, {{-40, 0}, {40, 0}}},
    [3] = {{{0, -36}, {-44, 40}, {44, 40}}, {{0, -36}, {-44, 40}, {44, 40}}},
    [4] = {{{-38, -38}, {38, -38}, {38, 38}, {-38, 38}}, {{0, 13}, {0, -48}, {-53, 44}, {53, 44}}},
    [5] = {{{0, -50}, {-52, -12}, {52, -12}, {-32, 48}, {32, 48}},
           {{0, 0}, {-46, -46}, {46, -46}, {46, 46}, {-46, 46}}},
};

static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#8e44ad"};

static int turn(point a, point b, point c)
{
    int area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    return (area > 0) - (area < 0);
}

static int squared_length(point a, point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Crossings are worse than any length, and an edge through a vertex is worse still. */
static int clutter(const orbit *graphlet, const point *places)
{
    int sum = 0;
    for (uint64_t arcs = graphlet->arcs; arcs; arcs &= arcs - 1) {
        point a = places[lowest_one(arcs) / 8];
        point b = places[lowest_one(arcs) % 8];
        sum += squared_length(a, b);
        for (uint64_t others = graphlet->arcs; others; others &= others - 1) {
            point c = places[lowest_one(others) / 8];
            point d = places[lowest_one(others) % 8];
            bool between = (c.x - a.x) * (c.x - b.x) + (c.y - a.y) * (c.y - b.y) < 0;
            sum += turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0 ? 100000 : 0;
            sum += between && !turn(a, b, c) ? 10000000 : 0;
        }
    }
    return sum;
}

static void lay_out(const orbit *graphlet, point *best)
{
    int least = INT32_MAX;
    uint8_t order[MAX_GRAPHLET_SIZE] = {0, 1, 2, 3, 4};
    for (unsigned frame = 0; frame < 2; frame++) {
        do {
            point places[MAX_GRAPHLET_SIZE];
            for (unsigned v = 0; v < MAX_GRAPHLET_SIZE; v++) {
                places[v] = frames[graphlet->size][frame][order[v]];
            }
            if (clutter(graphlet, places) < least) {
                least = clutter(graphlet, places);
                memcpy(best, places, sizeof places);
            }
        } while (next_permutation(order, graphlet->size));
    }
}

/* Of vertex u, or of the edge from u to v. */
static unsigned orbit_at(const orbit_list *list, const orbit *graphlet, unsigned u, unsigned v)
{
    uint8_t order[MAX_GRAPHLET_SIZE] = {(uint8_t)u, (uint8_t)v};
    unsigned placed = u == v ? 1 : 2;
    for (unsigned other = 0; other < graphlet->size; other++) {
        if (other != u && other != v) {
            order[placed++] = (uint8_t)other;
        }
    }
    return list->numbers[pair_set(arcs_renumbered(graphlet->arcs, order, graphlet->size))];
}

static void draw_number(FILE *svg, point at, const char *colour, unsigned number)
{
    (void)fprintf(svg,
                  "<circle cx='%d' cy='%d' r='11' fill='%s'/><text x='%d' y='%d' fill='#fff'>%u</text>\n",
                  at.x, at.y, colour, at.x, at.y + 4, number);
}

static void draw_graphlet(FILE *svg, const orbit_list *list, const orbit *graphlet)
{
    point places[MAX_GRAPHLET_SIZE] = {0};
    lay_out(graphlet, places);
    bool of_edges = list->root == ROOT_EDGE;
    int shortest[MAX_ORBITS] = {0};
    point middles[MAX_ORBITS] = {0};
    for (unsigned v = 0; v < graphlet->size; v++) {
        for (unsigned u = 0; u < v; u++) {
            if (!(graphlet->arcs & arc_bit(u, v))) {
                continue;
            }
            unsigned number = orbit_at(list, graphlet, u, v);
            point a = places[u];
            point b = places[v];
            (void)fprintf(svg, "<path d='M%d %dL%d %d' stroke='%s'/>\n", a.x, a.y, b.x, b.y,
                          of_edges ? colours[number % ARRAY_LENGTH(colours)] : "#555");
            if (!shortest[number] || squared_length(a, b) < shortest[number]) {
                shortest[number] = squared_length(a, b);
                middles[number] = (point){(a.x + b.x) / 2, (a.y + b.y) / 2};
            }
        }
    }
    for (unsigned number = 1; of_edges && number < list->count; number++) {
        if (shortest[number]) {
            draw_number(svg, middles[number], colours[number % ARRAY_LENGTH(colours)], number - 1);
        }
    }
    for (unsigned v = 0; v < graphlet->size; v++) {
        if (of_edges) {
            (void)fprintf(svg, "<circle cx='%d' cy='%d' r='5' fill='#333'/>\n", places[v].x, places[v].y);
        } else {
            unsigned number = orbit_at(list, graphlet, v, v);
            draw_number(svg, places[v], colours[number % ARRAY_LENGTH(colours)], number);
        }
    }
}

static void draw_picture(FILE *svg, orbit_root root)
{
    orbit_list graphlets;
    orbit_list list;
    list_orbits(ROOT_NONE, MAX_GRAPHLET_SIZE, &graphlets);
    list_orbits(root, MAX_GRAPHLET_SIZE, &list);
    (void)fprintf(svg,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%u' font-family='sans-serif' "
                  "font-size='12' text-anchor='middle' stroke-width='2.5'>\n"
                  "<rect width='100%%' height='100%%' fill='#fff'/>\n",
                  PANELS_ACROSS * PANEL_WIDTH, graphlets.count / PANELS_ACROSS * PANEL_HEIGHT);
    for (unsigned i = root == ROOT_EDGE; i < graphlets.count; i++) {
        const orbit *graphlet = &graphlets.orbits[i];
        (void)fprintf(svg, "<g transform='translate(%u %u)'><text y='78'>%s</text>\n",
                      i % PANELS_ACROSS * PANEL_WIDTH + PANEL_WIDTH / 2,
                      i / PANELS_ACROSS * PANEL_HEIGHT + 72,
                      pattern_name(&(pattern_id){.arcs = graphlet->arcs, .size = graphlet->size}));
        draw_graphlet(svg, &list, graphlet);
        (void)fputs("</g>\n", svg);
    }
    (void)fputs("</svg>\n", svg);
}

static FILE *open_picture(orbit_root root, const char *mode)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s_orbits.svg", DOCS_FOLDER, root == ROOT_EDGE ? "edge" : "vertex");
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        abort();
    }
    return file;
}

static void the_pictures_show_the_numbering(void **state)
{
    (void)state;
    for (orbit_root root = ROOT_VERTEX; root <= ROOT_EDGE; root++) {
        char *drawn = must_allocate(MOST_PICTURE_BYTES, 1);
        char *stored = must_allocate(MOST_PICTURE_BYTES, 1);
        FILE *memory = fmemopen(drawn, MOST_PICTURE_BYTES, "w");
        assert_non_null(memory);
        draw_picture(memory, root);
        assert_int_equal(fclose(memory), 0);
        FILE *file = open_picture(root, "re");
        assert_in_range(fread(stored, 1, MOST_PICTURE_BYTES, file), 1, MOST_PICTURE_BYTES - 1);
        assert_int_equal(fclose(file), 0);
        assert_false(strcmp(stored, drawn));
        free(drawn);
        free(stored);
    }
}

int main(int argument_count, char **arguments)
{
    for (orbit_root root = ROOT_VERTEX; root <= ROOT_EDGE; root++) {
        if (argument_count > 1 && !strcmp(arguments[1], "redraw")) {
            FILE *file = open_picture(root, "we");
            draw_picture(file, root);
            assert_int_equal(fclose(file), 0);
        }
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_pictures_show_the_numbering)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
