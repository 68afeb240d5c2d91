#include "input_watch.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"
#include "destination.h"

static volatile sig_atomic_t watched = -1;
static struct stat at_first;
static bool was_stored;

void watch_input(const char *path)
{
    bool is_standard = !strcmp(path, "-");
    /* Opening a named pipe would disturb its writer. */
    if (!(is_standard ? fstat(STDIN_FILENO, &at_first) : stat(path, &at_first)) &&
        S_ISREG(at_first.st_mode)) {
        int descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
        watched = descriptor >= 0 && !fstat(descriptor, &at_first) ? descriptor : -1;
        char start[4] = "";
        was_stored = pread(descriptor, start, sizeof start, 0) == sizeof start &&
                     !memcmp(start, "\x89GMG", sizeof start);
    }
}

void unwatch_input_unless_stored(void)
{
    watched = was_stored ? watched : -1;
}

void stop_if_input_changed(void)
{
    static const char message[] =
        "gmine: the input file changed while it was in use; run the command again\n";
    static char is_stopping;
    struct stat now;
    if (watched < 0 || fstat(watched, &now)) {
        return;
    }
    bool is_same = now.st_size == at_first.st_size && now.st_mtim.tv_sec == at_first.st_mtim.tv_sec &&
                   now.st_mtim.tv_nsec == at_first.st_mtim.tv_nsec;
    /* A log may grow while it is read, and the library warns of that. */
    if (is_same || (!was_stored && now.st_size > at_first.st_size)) {
        return;
    }
    /* Several threads may fault at once. */
    while (__atomic_test_and_set(&is_stopping, __ATOMIC_SEQ_CST)) {
        (void)pause();
    }
    destination_discard();
    erase_progress();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_USAGE);
}
