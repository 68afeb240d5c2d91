/* Decides between the CPU and a GPU, and starts the GPU. A build without CUDA finds none. */
#pragma once

#include "engine/runtime/context.h"
#include "engine/runtime/cost_model.h"
#include "engine/runtime/device_description.h"

BEGIN_C_LINKAGE

/* Lists up to `capacity` GPUs and returns how many there are. If none, `why_none` says why. */
int list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE]);

/* Whether one of those runs a kernel. It holds nothing on the GPU afterwards. */
bool try_device(const device_description *device, char why_not[MESSAGE_SIZE]);

/* Starts the GPU that the context's settings name, and waits for it. */
gmine_status start_device(gmine_context *context);

/* Call before reading an input of about this many rows. If the graph will go to a GPU, CUDA starts now,
 * beside the reader. */
gmine_status prepare_device(gmine_context *context, double rows);

/* Starts a GPU if the settings ask for one, or leave it open and the work is long. Where none can be used,
 * it changes `device: auto` to the CPU, and says why unless the machine has none. */
gmine_status start_gpu_if_wanted(gmine_context *context, context_settings *settings, time_estimate time,
                                 bool *started);

/* For work on a GPU that has been started: an error if that was before a fork. */
gmine_status require_reachable_gpu(gmine_context *context);

/* The CUDA back end's side of the above. cuda_start() waits until the GPU is ready. Without `waits`, it fails
 * only if it is clear at once that there is none. */
int cuda_list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE]);
bool cuda_try_device(const device_description *device, char why_not[MESSAGE_SIZE]);
bool cuda_finds_nothing(void); /* No driver, or one that shows no GPU. */
gmine_status cuda_start(gmine_context *context, int index, bool waits);

END_C_LINKAGE
