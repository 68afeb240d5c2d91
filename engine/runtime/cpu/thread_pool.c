/* The calling thread offers seats, and each helper that wakes takes one. The first thread to run out of work
 * withdraws those that are left, so nobody waits for a helper that has not begun. */
#include "engine/runtime/cpu/thread_pool.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "prims/atomics.h"
#include "prims/integers.h"
#include "prims/timer.h"

enum { STOPPING = -1, RANGES_PER_THREAD = 16 };

/* About what it costs to sleep and be woken. */
static const double spin_seconds = 50e-6;

/* May return early. Returns the word. */
static int wait_for_change(const thread_pool *pool, int *word, int value, const struct timespec *timeout)
{
    double end = SHARED_LOAD(pool->spins) ? seconds_now() + spin_seconds : 0;
    while (SHARED_LOAD(*word) == value) {
        if (seconds_now() > end) {
            (void)syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, timeout);
            break;
        }
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static void wake(int *word, int sleepers)
{
    (void)syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, sleepers);
}

/* Withdraws the seats that are left, and settles them with the thread's own. Returns how many are unsettled.
 */
static int leave(thread_pool *pool, int own_seats)
{
    int settled = own_seats + __atomic_exchange_n(&pool->seats, 0, __ATOMIC_ACQ_REL);
    return __atomic_sub_fetch(&pool->unsettled, settled, __ATOMIC_ACQ_REL);
}

static void *help(void *shared)
{
    thread_pool *pool = shared;
    for (int seat; (seat = wait_for_change(pool, &pool->seats, 0, NULL)) != STOPPING;) {
        if (seat && __atomic_compare_exchange_n(&pool->seats, &seat, seat - 1, false, __ATOMIC_ACQ_REL,
                                                __ATOMIC_RELAXED)) {
            pool->body(pool->job, pool->threads - (unsigned)seat, pool->threads);
            if (!leave(pool, 1)) {
                wake(&pool->unsettled, 1);
            }
        }
    }
    return NULL;
}

/* A forked child has none of the helpers, nor the call that was using them. */
static void forget_parent(thread_pool *pool)
{
    pid_t process = getpid();
    if (__atomic_exchange_n(&pool->process, process, __ATOMIC_RELAXED) != process) {
        pool->is_busy = pool->seats = 0;
        pool->helper_count = 0;
    }
}

void thread_pool_stop(thread_pool *pool)
{
    if (pool->helper_count) {
        forget_parent(pool);
        SHARED_STORE(pool->seats, STOPPING);
        wake(&pool->seats, INT_MAX);
        while (pool->helper_count) {
            (void)pthread_join(pool->helpers[--pool->helper_count], NULL);
        }
        pool->seats = 0;
    }
}

static bool start_helpers(thread_pool *pool, unsigned count)
{
    const cpu_set_t *places = pool->context ? &pool->context->limits.openmp_places : NULL;
    for (; pool->helper_count < count; pool->helper_count++) {
        if (pthread_create(&pool->helpers[pool->helper_count], NULL, help, pool)) {
            return false;
        }
        if (places && CPU_COUNT(places)) {
            (void)pthread_setaffinity_np(pool->helpers[pool->helper_count], sizeof *places, places);
        }
    }
    return true;
}

static unsigned size_of(const thread_pool *pool)
{
    if (!pool) {
        return 1;
    }
    return pool->context ? context_threads(pool->context) : max_u32(pool->size, 1);
}

/* So many of the helpers as would take half of a limited address space, each with a stack and with the heap
 * that glibc reserves for a thread. More would leave the job nothing. */
static unsigned helpers_with_room(unsigned count)
{
    const size_t heap_bytes = 64 << 20;
    size_t stack_bytes = 0;
    struct rlimit space;
    pthread_attr_t defaults;
    if (getrlimit(RLIMIT_AS, &space) || space.rlim_cur == RLIM_INFINITY || pthread_attr_init(&defaults)) {
        return count;
    }
    (void)pthread_attr_getstacksize(&defaults, &stack_bytes);
    (void)pthread_attr_destroy(&defaults);
    for (; count; count = count * 3 / 4) {
        size_t bytes = 2 * (stack_bytes + heap_bytes) * count;
        void *trial = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (trial != MAP_FAILED) {
            (void)munmap(trial, bytes);
            break;
        }
    }
    return count;
}

/* Returns the threads that there are. */
static unsigned gather(thread_pool *pool, unsigned wanted)
{
    if (pool->helper_count + 1 < wanted && !pool->was_refused) {
        if (!start_helpers(pool, helpers_with_room(wanted - 1))) {
            /* They have used up what the system allows, and the rest of the program needs some too. */
            unsigned kept = pool->helper_count / 2;
            thread_pool_stop(pool);
            (void)start_helpers(pool, kept);
        }
        pool->was_refused = pool->helper_count + 1 < wanted;
        if (pool->was_refused && pool->context) {
            context_tell(pool->context, GMINE_NOTE,
                         "going on with %u of %u threads, since the system has no room for more; "
                         "see its limits on processes and on virtual memory",
                         pool->helper_count + 1, size_of(pool));
        }
    }
    return min_u32(wanted, pool->helper_count + 1);
}

static bool take_pool(thread_pool *pool)
{
    forget_parent(pool);
    return !__atomic_exchange_n(&pool->is_busy, true, __ATOMIC_ACQUIRE);
}

void run_on_threads(thread_pool *pool, uint64_t wanted, thread_body body, void (*meanwhile)(void *job),
                    void *job)
{
    wanted = min_u64(wanted, size_of(pool));
    if (wanted < 2 || !take_pool(pool)) {
        body(job, 0, 1);
        return;
    }
    pool->threads = gather(pool, (unsigned)wanted);
    pool->body = body;
    pool->job = job;
    SHARED_STORE(pool->spins, pool->context && pool->threads <= pool->context->limits.cores);
    int seats = (int)pool->threads - 1;
    SHARED_STORE(pool->unsettled, seats);
    __atomic_store_n(&pool->seats, seats, __ATOMIC_RELEASE);
    wake(&pool->seats, seats);

    body(job, 0, pool->threads);
    const struct timespec *timeout = meanwhile ? &(struct timespec){.tv_nsec = 1000000} : NULL;
    for (int left = leave(pool, 0);
         left && (left = wait_for_change(pool, &pool->unsettled, left, timeout));) {
        if (meanwhile) {
            meanwhile(job);
        }
    }
    __atomic_store_n(&pool->is_busy, false, __ATOMIC_RELEASE);
}

typedef struct {
    uint64_t claimed; /* Atomic. */
    uint64_t count, step;
    void (*take)(void *job, uint64_t first, uint64_t end);
    void *job;
} range_loop;

static void claim_ranges(void *shared, unsigned thread, unsigned threads)
{
    (void)thread, (void)threads;
    range_loop *loop = shared;
    for (uint64_t first; (first = atomic_add_u64(&loop->claimed, loop->step)) < loop->count;) {
        loop->take(loop->job, first, min_u64(first + loop->step, loop->count));
    }
}

void run_ranges(thread_pool *pool, uint64_t count, uint64_t smallest,
                void (*take)(void *job, uint64_t first, uint64_t end), void *job)
{
    uint64_t step = max_u64(max_u64(smallest, 1), count / RANGES_PER_THREAD / size_of(pool));
    run_on_threads(pool, divide_up(count, step), claim_ranges, NULL,
                   &(range_loop){0, count, step, take, job});
}

typedef struct {
    void (*take)(void *job, uint64_t item);
    void *job;
} item_loop;

static void take_items(void *shared, uint64_t first, uint64_t end)
{
    const item_loop *loop = shared;
    for (uint64_t item = first; item < end; item++) {
        loop->take(loop->job, item);
    }
}

void run_items(thread_pool *pool, uint64_t count, bool is_worth_threads,
               void (*take)(void *job, uint64_t item), void *job)
{
    run_ranges(is_worth_threads ? pool : NULL, count, 1, take_items, &(item_loop){take, job});
}
