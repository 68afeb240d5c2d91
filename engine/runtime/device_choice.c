#include "engine/runtime/device_choice.h"

#include <stdlib.h>
#include <unistd.h>

#include "engine/runtime/device_hardware.h"
#include "engine/runtime/forking.h"

static const char lost_in_fork[] =
    "this process was forked after CUDA had started, and CUDA does not survive "
    "that; start workers with spawn or exec, or set device to cpu in the parent";

/* NULL if CUDA may be called. */
static const char *why_not_cuda(void)
{
    if (cuda_is_inherited()) {
        return lost_in_fork;
    }
    return GMINE_HAS_CUDA ? NULL : "this gmine was built without CUDA";
}

int list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE])
{
    if (!GMINE_HAS_CUDA || why_not_cuda()) {
        (void)snprintf(why_none, MESSAGE_SIZE, "%s", why_not_cuda());
        return 0;
    }
    int count = cuda_list_devices(devices, capacity, why_none);
    if (count) {
        remember_cuda_start();
    }
    return count;
}

bool try_device(const device_description *device, char why_not[MESSAGE_SIZE])
{
    return GMINE_HAS_CUDA && cuda_try_device(device, why_not);
}

static gmine_status start_gpu(gmine_context *context, int index, bool waits)
{
    if (!GMINE_HAS_CUDA || why_not_cuda()) {
        return SET_ERROR(context, GMINE_ERROR_DEVICE, "no GPU: %s", why_not_cuda());
    }
    RETURN_IF_FAILED(cuda_start(context, index, waits));
    remember_cuda_start();
    return GMINE_OK;
}

gmine_status start_device(gmine_context *context)
{
    return start_gpu(context, context->settings.device_index, true);
}

/* Whether a user could have expected a GPU, once none has started. */
static bool has_gpu_in_sight(void)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): CUDA reads it in the same way. */
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && (!*visible || *visible == '-')) {
        return false;
    }
    bool driver_has_one =
        GMINE_HAS_CUDA && !why_not_cuda() ? !cuda_finds_nothing() : !access("/dev/nvidiactl", F_OK);
    return driver_has_one || pci_lists_nvidia_gpu("/sys/bus/pci/devices");
}

static bool asks_for_gpu(const context_settings *settings)
{
    return settings->device == DEVICE_CUDA ||
           (settings->device == DEVICE_AUTO && settings->mode != MEMORY_AUTO);
}

static bool wants_gpu(const gmine_context *context, const context_settings *settings, time_estimate time)
{
    return asks_for_gpu(settings) || (settings->device == DEVICE_AUTO &&
                                      time.on_one_core / context_threads(context) > cuda_start_seconds);
}

gmine_status prepare_device(gmine_context *context, double rows)
{
    const context_settings *settings = &context->settings;
    if (!wants_gpu(context, settings, time_for(rows, time_per_loaded_row))) {
        return GMINE_OK;
    }
    gmine_status status = start_gpu(context, settings->device_index, false);
    return settings->device == DEVICE_CUDA ? status : GMINE_OK;
}

gmine_status start_gpu_if_wanted(gmine_context *context, context_settings *settings, time_estimate time,
                                 bool *started)
{
    *started = false;
    if (!wants_gpu(context, settings, time)) {
        return GMINE_OK;
    }
    gmine_status status = start_gpu(context, settings->device_index, true);
    *started = status == GMINE_OK;
    if (status != GMINE_ERROR_DEVICE || settings->device == DEVICE_CUDA) {
        return status;
    }
    if (asks_for_gpu(settings)) {
        context_tell(context, GMINE_NOTE, "running on the CPU, where memory mode %s does not apply (%s)",
                     memory_mode_names[settings->mode], context->error);
    } else if (!context->has_passed_over_gpu && has_gpu_in_sight()) {
        context_tell(context, GMINE_WARNING, "running on the CPU (%s)", context->error);
    }
    context->has_passed_over_gpu = true;
    settings->device = DEVICE_CPU;
    return GMINE_OK;
}

gmine_status require_reachable_gpu(gmine_context *context)
{
    return cuda_is_inherited()
               ? SET_ERROR(context, GMINE_ERROR_DEVICE, "the graph is on a GPU, but %s", lost_in_fork)
               : GMINE_OK;
}
