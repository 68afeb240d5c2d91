#include "commands.h"

#include <string.h>

const command_definition commands[] = {
    {"count-patterns", RUNS_JOB, "count every connected pattern of a size",
     "Counts every connected pattern of the given sizes, exactly, each subgraph once.\n"
     "Subgraphs are vertex-induced unless --non-induced is given.\n"
     "With --error, it estimates the counts instead.\n",
     "  gmine count-patterns graph.el\n"
     "  gmine count-patterns graph.el --size 7 --error 5%\n"
     "  gmine count-patterns molecules.lg --size 3-5 --per graph\n"
     "  gmine count-patterns graph.el --directed --labels --vertex-labels types.tsv\n"
     "  gmine count-patterns graph.csv.gz --size 4 --device cuda --format json\n"},
    {"count-cliques", RUNS_JOB, "count or list the cliques of one size, or of all",
     "Counts or lists the cliques of the given sizes, each vertex set once. Counts are\n"
     "exact at any magnitude.\n",
     "  gmine count-cliques graph.el --size 5\n"
     "  gmine count-cliques graph.el --size all --per vertex\n"
     "  gmine count-cliques graph.el --size all --maximal --list\n"},
    {"match", RUNS_JOB, "count or list the copies of one pattern",
     "Counts or lists the copies of a connected pattern of up to 64 vertices, each\n"
     "subgraph once. Subgraphs are non-induced unless --induced is given.\n",
     "  gmine match graph.el --pattern house\n"
     "  gmine match graph.el --pattern 4-cycle --per edge\n"
     "  gmine match graph.el --pattern 0-1,1-2,2-3,3-0 --induced --list --limit 10\n"
     "  gmine match graph.lg --pattern '0-1,1-2,0!-2' --pattern-labels 'A,*,B'\n"
     "  gmine match graph.lg --pattern queries.lg --mappings\n"},
    {"orbits", RUNS_JOB, "count the graphlet orbits of every vertex or edge",
     "Counts, for every vertex or edge, the induced graphlets that hold it in each position.\n"
     "Without --directed, columns are numbered as in ORCA.\n",
     "  gmine orbits graph.el\n"
     "  gmine orbits graph.el --directed --size 3\n"
     "  gmine orbits graph.el --size 5 --edges --format npy --output orbits.npy\n"},
    {"frequent", RUNS_JOB, "find the labelled patterns that occur often",
     "Finds every connected labelled pattern whose minimum-image support\n"
     "reaches --min-support, and prints them by their edges, with exact supports.\n"
     "In a collection, support is the number of graphs that hold the pattern.\n",
     "  gmine frequent graph.lg --min-support 100\n"
     "  gmine frequent molecules.lg --min-support 10% --max-edges all --list-graphs\n"
     "  gmine frequent graph.el --vertex-labels types.tsv --min-support 50\n"},
    {"motifs", RUNS_JOB, "find the patterns that occur more than by chance",
     "Compares the census, or one pattern's count, with those of random graphs. By\n"
     "default they have the same degrees.\n",
     "  gmine motifs graph.el --size 4\n"
     "  gmine motifs graph.el --directed --samples 1000 --plot motifs.svg\n"
     "  gmine motifs graph.lg --labels --null labels --profile\n"},
    {"null-graphs", RUNS_JOB, "print the random graphs that motifs compares with",
     "Prints the edges of each random graph, for statistics of your own.\n",
     "  gmine null-graphs graph.el --samples 100 --output random.tsv\n"},
    {"temporal", RUNS_JOB, "count or list patterns of events that follow each other in time",
     "Counts the 36 patterns of three events, or one pattern of up to 10. An instance has\n"
     "its events at rising times, the last at most --within after the first.\n",
     "  gmine temporal messages.txt --time 3 --within 1h --plot grid.svg\n"
     "  gmine temporal payments.csv --time date --within 7d --pattern 4-cycle --list\n"},
    {"info", RUNS_JOB, "describe a graph and what loading dropped from it",
     "Prints a graph's vertices, edges and largest degree, the self-loops and repeats\n"
     "that were dropped, the rows read, and the number of distinct labels.\n",
     "  gmine info graph.el\n"
     "  gmine info synapses.csv --columns pre,post --directed\n"},
    {"convert", RUNS_JOB, "store a graph as a .gmg file, which loads faster",
     "Stores the built graph with its ids and labels. Every command reads the file in\n"
     "place of the text, and needs no options for text again.\n",
     "  gmine convert graph.el.gz graph.gmg\n"
     "  gmine convert synapses.csv cells.gmg --columns pre,post --directed\n"},
    {"devices", LISTS_DEVICES, "list the GPUs", "Lists the GPUs, and whether this build can use each.\n",
     "  gmine devices\n"},
    {"config", PRINTS_SETTINGS, "print the settings in force",
     "Prints the settings in force, as YAML that --config reads.\n"
     "Defaults come first, then the --config file, then flags.\n",
     "  gmine config --set memory.device_budget=8GiB > gmine.yaml\n"},
    {0},
};

const command_definition *find_command(const char *name)
{
    for (const command_definition *command = commands; command->name; command++) {
        if (!strcmp(command->name, name)) {
            return command;
        }
    }
    return NULL;
}

bool stores_graph(const command_definition *command)
{
    return !strcmp(command->name, "convert");
}

bool command_takes(const command_definition *command, const gmine_option *option)
{
    const char *scope = option->scope;
    return option->flag &&
           (!strcmp(scope, command->name) || !strcmp(scope, SCOPE_SETTINGS) ||
            !strcmp(scope, SCOPE_COMMAND) || (command->kind == RUNS_JOB && !strcmp(scope, SCOPE_LOAD)));
}
