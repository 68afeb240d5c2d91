/* Ctrl-C and other requests to stop. */
#pragma once

/* From now on they end the process at once, and leave no partial file. */
void handle_signals(void);
