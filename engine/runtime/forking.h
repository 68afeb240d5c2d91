/* Keeps a forked child from hanging. These are facts about the process, and the library's only global state.
 */
#pragma once

#include <stdbool.h>

/* Makes every later fork known to the functions below. False if there was no memory for that. */
bool prepare_for_forks(void);

/* Call once CUDA has started, or is starting, in this process. */
void remember_cuda_start(void);

/* Whether CUDA was started in an ancestor. No CUDA function may then be called, not even to free something.
 */
bool cuda_is_inherited(void);
