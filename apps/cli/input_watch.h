/* The graph's file is mapped into memory, and a .gmg file stays so while it is mined. If it is written over,
 * the command says so, instead of dying by a signal or giving counts of a mixture. Replacing or deleting it
 * is safe. */
#pragma once

/* Call before loading. "-" is standard input. */
void watch_input(const char *path);

/* Call after loading. Text is no longer needed then. */
void unwatch_input_unless_stored(void);

/* Ends the process. Safe from a signal handler. */
void stop_if_input_changed(void);
