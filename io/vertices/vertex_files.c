#include "io/vertices/vertex_files.h"

#include <inttypes.h>

#include "io/text/fields.h"

gmine_status refuse_idle_default_label(gmine_context *context, const input_options *options)
{
    if (options->default_label) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--default-label needs labels, from --vertex-labels or --label-column");
    }
    return GMINE_OK;
}

static void warn_of_missing_labels(gmine_context *context, const input_options *options,
                                   const edge_list *edges)
{
    for (uint32_t code = 0; !names_are_numbers(&edges->label_names) && code < edges->label_count; code++) {
        const char *label = edges->label_names.text + edges->label_names.values[code];
        /* A lone dash is as often a sign or a strand. */
        if (is_missing_value(span_of(label)) && *label != '-' &&
            !(options->default_label && !strcmp(label, options->default_label))) {
            context_tell(
                context, GMINE_WARNING,
                "\"%s\" may be a missing value, but was read as a label; --default-label '%s' accepts it",
                label, label);
        }
    }
}

gmine_status read_vertex_files(gmine_context *context, const input_options *options, edge_list *edges)
{
    RETURN_IF_FAILED(options->vertices ? read_vertex_list(context, options, edges) : GMINE_OK);
    RETURN_IF_FAILED(options->vertex_labels ? read_vertex_labels(context, options, edges) : GMINE_OK);
    if (options->vertex_labels || options->label_column) {
        warn_of_missing_labels(context, options, edges);
    }
    return edges->labels ? GMINE_OK : refuse_idle_default_label(context, options);
}
