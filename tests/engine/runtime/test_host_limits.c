/* Control groups, as a mock of /proc and /sys shows them. */
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/runtime/host_memory.h"
#include "prims/control_groups.h"
#include "prims/integers.h"
#include "tests/support/expect.h"
#include "tests/support/folders.h"

#define NONE UINT64_MAX
#define GROUPS(text)                                                                                         \
    {                                                                                                        \
        "proc/self/cgroup", text                                                                             \
    }
#define MOUNTS(text)                                                                                         \
    {                                                                                                        \
        "proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" text                                  \
    }
#define V2 "30 22 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1(top)                                                                                              \
    "31 22 0:27 " top " /cg/memory rw - cgroup cgroup rw,memory\n"                                           \
    "32 22 0:28 " top " /cg/cpuset rw - cgroup cgroup rw,cpuset\n"                                           \
    "33 22 0:29 " top " /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"

typedef struct {
    const char *why;
    uint64_t bytes, cores;
    const char *files[10][2];
} mock_machine;

/* clang-format off */
static const mock_machine machines[] = {
    {"Slurm limits the job, above the task's own group", 4000, 1,
     {GROUPS("0::/job/step/task\n"), MOUNTS(V2), {"cg/job/step/task/memory.max", "max\n"},
      {"cg/job/step/memory.max", "5000\n"}, {"cg/job/memory.max", "4000\n"}, {"cg/other/memory.max", "10\n"},
      {"cg/job/step/cpu.max", "max 100000\n"}, {"cg/job/cpu.max", "50000 100000\n"}}},
    {"a container sees its group as the top, and a part of a core counts", 7000, 3,
     {GROUPS("0::/\n"), MOUNTS(V2), {"cg/memory.max", "7000\n"}, {"cg/cpu.max", "125000 50000\n"}}},
    {"systemd throttles before it kills", 300, NONE,
     {GROUPS("0::/a:b\n"), MOUNTS(V2), {"cg/a:b/memory.high", "300\n"}, {"cg/a:b/memory.max", "900\n"}}},
    {"version 1 has a group for each controller, beside an idle version 2", 6000, 2,
     {GROUPS("5:cpuset:/c\n4:memory:/m/job\n3:cpu,cpuacct:/q/job\n1:name=systemd:/s\n0::/\n"), MOUNTS(V1("/") V2),
      {"cg/memory/m/job/memory.limit_in_bytes", "9223372036854771712\n"},
      {"cg/memory/m/memory.limit_in_bytes", "6000\n"}, {"cg/memory/c/memory.limit_in_bytes", "10\n"},
      {"cg/cpu/q/job/cpu.cfs_quota_us", "-1\n"}, {"cg/cpu/q/job/cpu.cfs_period_us", "100000\n"},
      {"cg/cpu/q/cpu.cfs_quota_us", "200000\n"}, {"cg/cpu/q/cpu.cfs_period_us", "100000\n"}}},
    {"only the container's own group is mounted, and a hidden one has the limit", 800, NONE,
     {GROUPS("4:memory:/docker/1\n"), MOUNTS(V1("/docker/1")), {"cg/memory/memory.limit_in_bytes", "2000\n"},
      {"cg/memory/memory.stat", "cache 5\nhierarchical_memory_limit 800\nhierarchical_memsw_limit 70\n"}}},
    {"the mount is of another group, whose name starts alike", NONE, NONE,
     {GROUPS("4:memory:/docker/12\n"), MOUNTS(V1("/docker/1")), {"cg/memory/memory.limit_in_bytes", "20\n"}}},
    {"the process has left its namespace", NONE, NONE,
     {GROUPS("0::/../out\n"), MOUNTS(V2), {"cg/memory.max", "20\n"}}},
    {"paths with a blank and a backslash", 500, NONE,
     {GROUPS("0::/a\\x2db/c\n"), MOUNTS("30 22 0:26 /a\\134x2db /c\\040g rw - cgroup2 none rw\n"),
      {"c g/c/memory.max", "500\n"}}},
    {"files that make no sense", NONE, NONE,
     {GROUPS("nonsense\n\n0::/\n"), MOUNTS(" - cgroup2 \n" V2), {"cg/memory.max", ""}, {"cg/cpu.max", "5 0\n"}}},
    {"no /proc", NONE, NONE, {{NULL}}},
};
/* clang-format on */

static void create_machine(const mock_machine *machine, char *root)
{
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < ARRAY_LENGTH(machine->files) && machine->files[i][0]; i++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s", root, machine->files[i][0]);
        for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            (void)mkdir(path, 0700);
        }
        FILE *file = fopen(path, "w");
        if (!file || (fputs(machine->files[i][1], file) < 0) + fclose(file)) {
            fail_msg("cannot write %s", path);
        }
    }
}

/* NOLINTBEGIN(concurrency-mt-unsafe): these tests have one thread. */

static void the_lowest_limit_on_the_way_up_holds(void **state)
{
    (void)state;
    for (size_t i = 0; i < ARRAY_LENGTH(machines); i++) {
        char root[] = "/tmp/gmine-groups-XXXXXX";
        create_machine(&machines[i], root);
        group_limits limits = read_group_limits(root);
        remove_folder(root);
        expect_count(machines[i].why, limits.bytes, machines[i].bytes);
        expect_count(machines[i].why, limits.cores, machines[i].cores);
        assert_int_equal(limits.quota_group != 0, machines[i].cores != NONE);
    }
}

static void auto_follows_the_limits(void **state)
{
    (void)state;
    static const struct {
        const char *threads, *thread_limit;
        unsigned expected;
    } cases[] = {{"", "", 1}, {"7,2", "", 7}, {"7", "5", 5}, {"-3", "", 1}, {"99999", "", MAX_THREADS}};
    char root[] = "/tmp/gmine-groups-XXXXXX";
    create_machine(&machines[0], root);
    gmine_context context = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        setenv("OMP_NUM_THREADS", cases[i].threads, true);
        setenv("OMP_THREAD_LIMIT", cases[i].thread_limit, true);
        context.limits = read_host_limits(root);
        assert_int_equal(context_threads(&context), cases[i].expected);
        assert_int_equal(host_bytes_left(&context), 3600);
    }
    remove_folder(root);
}

/* NOLINTEND(concurrency-mt-unsafe) */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_limit_on_the_way_up_holds),
        cmocka_unit_test(auto_follows_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
