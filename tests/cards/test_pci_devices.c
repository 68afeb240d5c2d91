/* Finding a GPU in a copy of the kernel's list of PCI devices. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/runtime/device_hardware.h"
#include "tests/support/folders.h"
#include "tests/support/testing.h"

static void write_property(const char *folder, const char *device, const char *name, const char *value)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, device);
    (void)mkdir(path, 0700);
    (void)snprintf(path, sizeof path, "%s/%s/%s", folder, device, name);
    FILE *file = fopen(path, "we");
    bool is_written = file && fprintf(file, "%s\n", value) > 0;
    assert_true(file && !fclose(file) && is_written);
}

static void only_a_display_controller_of_nvidia_counts(void **state)
{
    static const struct {
        const char *device, *vendor, *kind;
        bool is_found;
    } added[] = {
        {"other-graphics", "0x1a03", "0x030000", false},
        {"nvidia-bridge", "0x10de", "0x068000", false},
        {"nvidia-gpu", "0x10de", "0x030200", true},
    };
    (void)state;
    char folder[] = "pci-XXXXXX";
    assert_non_null(mkdtemp(folder));
    for (size_t i = 0; i < ARRAY_LENGTH(added); i++) {
        write_property(folder, added[i].device, "vendor", added[i].vendor);
        write_property(folder, added[i].device, "class", added[i].kind);
        assert_int_equal(pci_lists_nvidia_gpu(folder), added[i].is_found);
    }
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread. */
    remove_folder(folder);
    assert_false(pci_lists_nvidia_gpu(folder));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_display_controller_of_nvidia_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
