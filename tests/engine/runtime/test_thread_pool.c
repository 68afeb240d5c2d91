/* Threads that come and go, sleep, are refused, and are left behind by a fork. */
#include <sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/runtime/cpu/thread_pool.h"
#include "prims/atomics.h"
#include "tests/api/api_testing.h"

typedef struct {
    thread_pool *pool;
    uint32_t arrived, numbers, inner_threads;
    pid_t ids[8];
} meeting;

static void count_threads(void *count, unsigned thread, unsigned threads)
{
    (void)thread;
    atomic_raise_u32(count, threads);
}

static void meet(void *shared, unsigned thread, unsigned threads)
{
    meeting *m = shared;
    m->ids[thread] = (pid_t)syscall(SYS_gettid);
    atomic_or_u32(&m->numbers, 1U << thread);
    run_on_threads(m->pool, 8, count_threads, NULL, &m->inner_threads);
    for (atomic_add_u32(&m->arrived, 1); SHARED_LOAD(m->arrived) < threads;) {
        sched_yield();
    }
}

/* Whether just so many threads run side by side, each with its own number and alone in what it starts. */
static bool all_meet(thread_pool *pool, unsigned wanted, unsigned expected)
{
    meeting m = {.pool = pool};
    run_on_threads(pool, wanted, meet, NULL, &m);
    return m.arrived == expected && m.numbers == (1U << expected) - 1 && m.inner_threads == 1;
}

static thread_pool *pool_of(void **state, unsigned threads)
{
    gmine_context *context = *state;
    context->settings.threads = threads;
    return context->pool;
}

static void teams_shrink_and_grow_without_new_threads(void **state)
{
    thread_pool *pool = pool_of(state, 6);
    assert_true(all_meet(pool, 100, 6));
    pthread_t last = pool->helpers[4];
    for (unsigned round = 0; round < 20; round++) {
        assert_true(all_meet(pool, 2 + round % 5, 2 + round % 5));
    }
    assert_true(pool->helper_count == 5 && pthread_equal(last, pool->helpers[4]));
    thread_pool_stop(pool);
    assert_true(all_meet(pool, 3, 3));
}

static void visit(void *visits, uint64_t first, uint64_t end)
{
    for (uint64_t i = first; i < end; i++) {
        ((uint32_t *)visits)[i]++;
    }
}

/* Most of these end before a helper has woken. */
static void short_loops_take_each_item_once(void **state)
{
    enum { ITEMS = 2000 };
    uint32_t visits[ITEMS] = {0};
    for (uint64_t count = 0; count <= ITEMS; count++) {
        run_ranges(pool_of(state, 2 + count % 4), count, count % 7, visit, visits);
    }
    for (uint32_t i = 0; i < ITEMS; i++) {
        assert_int_equal(visits[i], ITEMS - i);
    }
}

static void small_work_starts_no_thread(void **state)
{
    uint32_t visits[200] = {0};
    thread_pool *pool = pool_of(state, 8);
    run_ranges(pool, 100, 100, visit, visits);
    assert_int_equal(pool->helper_count, 0);
    run_ranges(pool, 200, 100, visit, visits);
    assert_int_equal(pool->helper_count, 1);
}

static void an_idle_helper_sleeps(void **state)
{
    meeting m = {0};
    run_on_threads(pool_of(state, 2), 2, meet, NULL, &m);
    char text[256];
    (void)snprintf(text, sizeof text, "/proc/self/task/%d/stat", m.ids[1]);
    char line[256] = "";
    for (unsigned tries = 0; tries < 60000 && !strstr(line, ") S "); tries++) {
        usleep(1000);
        FILE *file = fopen(text, "r");
        if (!file || !fgets(line, sizeof line, file) + fclose(file)) {
            fail_msg("cannot read %s", text);
        }
    }
    assert_holds(line, ") S ");
}

static void count_note(void *notes, gmine_severity severity, const char *message)
{
    assert_int_equal(severity, GMINE_NOTE);
    assert_holds(message, "going on with 1 of 8 threads");
    ++*(unsigned *)notes;
}

static void set_stack_bytes(size_t bytes)
{
    pthread_attr_t attributes;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, bytes), 0);
    assert_int_equal(pthread_setattr_default_np(&attributes), 0);
    pthread_attr_destroy(&attributes);
}

static void refused_threads_are_told_once_and_asked_for_in_the_next_call(void **state)
{
    unsigned notes = 0;
    thread_pool *pool = pool_of(state, 8);
    gmine_context_on_message(*state, count_note, &notes);
    assert_true(all_meet(pool, 3, 3));
    set_stack_bytes((size_t)1 << 60);
    assert_true(all_meet(pool, 2, 2));
    assert_true(all_meet(pool, 8, 1));
    assert_true(all_meet(&(thread_pool){.size = 4}, 4, 1));
    set_stack_bytes(8 << 20);
    assert_true(all_meet(pool, 8, 1));
    assert_int_equal(notes, 1);
    (void)context_end_call(*state, GMINE_OK);
    assert_true(all_meet(pool, 8, 8));
}

static void a_forked_child_starts_its_own(void **state)
{
    thread_pool *pool = pool_of(state, 4);
    assert_true(all_meet(pool, 4, 4));
    for (unsigned works = 0; works < 2; works++) {
        pid_t child = fork();
        if (!child) {
            bool met = !works || all_meet(pool, 4, 4);
            thread_pool_stop(pool);
            _exit(!met);
        }
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    assert_true(all_meet(pool, 4, 4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(teams_shrink_and_grow_without_new_threads),
        CONTEXT_TEST(short_loops_take_each_item_once),
        CONTEXT_TEST(small_work_starts_no_thread),
        CONTEXT_TEST(an_idle_helper_sleeps),
        CONTEXT_TEST(refused_threads_are_told_once_and_asked_for_in_the_next_call),
        CONTEXT_TEST(a_forked_child_starts_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
