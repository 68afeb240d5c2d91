find_package(ZLIB REQUIRED)

gmine_layer(io
    SOURCES
        read_arrays.c
        read_graph.c
        read_named_edges.c
        text/byte_stream.c
        text/fields.c
        text/numbers.c
        text/text.c
        text/text_source.c
        ids/bipartite.c
        ids/id_batch.c
        ids/id_dictionary.c
        ids/key_sort.c
        ids/label_codes.c
        ids/slots.c
        rows/chunk_parser.c
        rows/min_weight.c
        rows/parse_rows.c
        rows/row_store.c
        lists/headings.c
        lists/id_overlap.c
        lists/list_doubts.c
        lists/list_layout.c
        lists/row_sample.c
        lists/twin_ids.c
        formats/declared.c
        formats/file_format.c
        formats/read_dimacs.c
        formats/read_edge_list.c
        formats/read_labelled_graph.c
        formats/read_matrix_market.c
        formats/read_metis.c
        formats/vertex_labels.c
        stored/check_lists.c
        stored/check_names.c
        stored/read_stored.c
        stored/stored_format.c
        stored/write_stored.c
    USES gmine_graph
    USES_PRIVATELY ZLIB::ZLIB)
target_include_directories(gmine_io PRIVATE text ids rows lists formats stored)

# The archive is preferred, so that the library does not need libyaml at run time.
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY NAMES libyaml.a yaml REQUIRED)
gmine_layer(settings_file SOURCES settings_file.c USES gmine_context USES_PRIVATELY ${YAML_LIBRARY})
target_include_directories(gmine_settings_file SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
