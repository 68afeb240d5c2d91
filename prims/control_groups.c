/* /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says which part of
 * a hierarchy is mounted where. A machine may have both versions, whose files all differ in name. */
#include "prims/control_groups.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "prims/integers.h"

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* One of the numbers in the line that starts with the key. No limit is spelled "max" or -1. */
static uint64_t read_limit(const char *folder, const char *name, const char *key, unsigned position)
{
    FILE *file = open_in(folder, name);
    long long limit = 0;
    for (char line[128]; file && fgets(line, sizeof line, file);) {
        if (!strncmp(line, key, strlen(key))) {
            char *rest = line + strlen(key);
            for (unsigned i = 0; i <= position; i++) {
                limit = strtoll(rest, &rest, 10);
            }
            break;
        }
    }
    if (file) {
        (void)fclose(file);
    }
    return limit > 0 ? (uint64_t)limit : UINT64_MAX;
}

static void apply_quota(const char *folder, uint64_t quota, uint64_t period, group_limits *limits)
{
    struct stat group;
    if (quota != UINT64_MAX && period != UINT64_MAX && divide_up(quota, period) <= limits->cores) {
        limits->cores = divide_up(quota, period);
        limits->quota_group = stat(folder, &group) ? 0 : group.st_ino;
    }
}

static void apply_group(const char *folder, group_limits *limits)
{
    /* Above memory.high a process is slowed to a crawl. The last one also knows groups that are hidden. */
    static const char *const memory_limits[][2] = {{"memory.max", ""},
                                                   {"memory.high", ""},
                                                   {"memory.limit_in_bytes", ""},
                                                   {"memory.stat", "hierarchical_memory_limit "}};
    for (size_t i = 0; i < ARRAY_LENGTH(memory_limits); i++) {
        limits->bytes =
            min_u64(limits->bytes, read_limit(folder, memory_limits[i][0], memory_limits[i][1], 0));
    }
    apply_quota(folder, read_limit(folder, "cpu.max", "", 0), read_limit(folder, "cpu.max", "", 1), limits);
    apply_quota(folder, read_limit(folder, "cpu.cfs_quota_us", "", 0),
                read_limit(folder, "cpu.cfs_period_us", "", 0), limits);
}

static bool lists(const char *list, const char *name)
{
    for (const char *item = list; item; item = strchr(item, ',')) {
        item += *item == ',';
        if (strcspn(item, ",\n") == strlen(name) && !strncmp(item, name, strlen(name))) {
            return true;
        }
    }
    return false;
}

/* Takes a path from a line of mountinfo, which writes blanks and backslashes in octal. */
static char *take_path(char **line)
{
    char *path = strsep(line, " ");
    for (char *escape = path; escape && (escape = strchr(escape, '\\')) && strlen(escape) > 3; escape++) {
        *escape = (char)((escape[1] - '0') * 64 + (escape[2] - '0') * 8 + escape[3] - '0');
        memmove(escape + 1, escape + 4, strlen(escape + 4) + 1);
    }
    return path;
}

/* Applies the group and those above it, as far as this line of mountinfo shows them. */
static void apply_mount(const char *root, char *line, const char *group, group_limits *limits)
{
    for (unsigned i = 0; i < 3; i++) {
        (void)strsep(&line, " ");
    }
    const char *top = take_path(&line);
    const char *mount_point = take_path(&line);
    if (!mount_point) {
        return;
    }
    size_t hidden = strcmp(top, "/") ? strlen(top) : 0;
    /* A group outside the process's namespace has a path that starts by going up. */
    if (strncmp(group, top, hidden) != 0 || (group[hidden] && group[hidden] != '/') ||
        !strncmp(group + hidden, "/../", 4)) {
        return;
    }
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s/", root, mount_point, group + hidden) < PATH_MAX) {
        for (char *end; (end = strrchr(folder + strlen(root) + strlen(mount_point), '/'));) {
            *end = '\0';
            apply_group(folder, limits);
        }
    }
}

/* Version 2 has one hierarchy, which names no controllers. */
static void apply_hierarchy(const char *root, const char *controllers, const char *group,
                            group_limits *limits)
{
    const char *controller = lists(controllers, "memory") ? "memory" : "cpu";
    FILE *mounts =
        !*controllers || lists(controllers, controller) ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!mounts) {
        return;
    }
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;) {
        const char *type = strstr(line, *controllers ? " - cgroup " : " - cgroup2 ");
        if (type && (!*controllers || lists(strrchr(type, ' ') + 1, controller))) {
            apply_mount(root, line, strcmp(group, "/") ? group : "", limits);
        }
    }
    free(line);
    (void)fclose(mounts);
}

group_limits read_group_limits(const char *root)
{
    group_limits limits = {.bytes = UINT64_MAX, .cores = UINT64_MAX};
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups) {
        return limits;
    }
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        (void)strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (rest) {
            apply_hierarchy(root, controllers, strsep(&rest, "\n"), &limits);
        }
    }
    (void)fclose(groups);
    return limits;
}
