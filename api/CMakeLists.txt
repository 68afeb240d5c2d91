gmine_layer(api
    SOURCES config.c contexts.c count_patterns.c devices.c graphs.c info.c jobs.c option_table.c options.c
            table.c table_builder.c table_writer.c text_output.c value_types.c words.c
    USES gmine_jobs gmine_io gmine_settings_file)
set_source_files_properties(contexts.c PROPERTIES COMPILE_DEFINITIONS GMINE_VERSION="${PROJECT_VERSION}")
