/* The gmine command: a client of the public API, and of nothing else. */
#include "program.h"
#include "signals.h"

int main(int argc, char **argv)
{
    handle_signals();
    program_state state = {.load = load_graph, .sees_terminal = true};
    return program_end(&state, program_run(argc, argv, &state));
}
