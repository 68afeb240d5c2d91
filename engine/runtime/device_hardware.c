#include "engine/runtime/device_hardware.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* 0 if it cannot be read. */
static unsigned long property_of(const char *folder, const char *device, const char *name)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s/%s", folder, device, name);
    FILE *file = length > 0 && (size_t)length < sizeof path ? fopen(path, "re") : NULL;
    if (!file) {
        return 0;
    }
    char line[32];
    unsigned long value = fgets(line, sizeof line, file) ? strtoul(line, NULL, 16) : 0;
    (void)fclose(file);
    return value;
}

bool pci_lists_nvidia_gpu(const char *folder)
{
    /* NVIDIA also makes bridges and sound devices. */
    enum { NVIDIA = 0x10de, DISPLAY_CONTROLLER = 0x03 };
    DIR *devices = opendir(folder);
    if (!devices) {
        return false;
    }
    bool found = false;
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream. */
    for (const struct dirent *entry = NULL; !found && (entry = readdir(devices));) {
        found = property_of(folder, entry->d_name, "vendor") == NVIDIA &&
                property_of(folder, entry->d_name, "class") >> 16 == DISPLAY_CONTROLLER;
    }
    (void)closedir(devices);
    return found;
}
