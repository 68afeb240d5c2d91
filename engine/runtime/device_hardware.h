/* Sees a GPU without its driver, to tell a machine that has none from one where gmine cannot reach it. */
#pragma once

#include "prims/portable.h"

BEGIN_C_LINKAGE

/* `folder` is /sys/bus/pci/devices, or a test's copy of it. */
bool pci_lists_nvidia_gpu(const char *folder);

END_C_LINKAGE
