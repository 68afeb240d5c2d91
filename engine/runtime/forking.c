#include "engine/runtime/forking.h"

#include <pthread.h>

static pthread_once_t registration = PTHREAD_ONCE_INIT;
static bool registered;
static bool cuda_started; /* Atomic. */
static bool cuda_inherited;

static void in_child(void)
{
    cuda_inherited = cuda_started;
}

static void register_handlers(void)
{
    registered = !pthread_atfork(NULL, NULL, in_child);
}

bool prepare_for_forks(void)
{
    return !pthread_once(&registration, register_handlers) && registered;
}

void remember_cuda_start(void)
{
    __atomic_store_n(&cuda_started, true, __ATOMIC_RELAXED);
}

bool cuda_is_inherited(void)
{
    return cuda_inherited;
}
