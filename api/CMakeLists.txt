gmine_layer(api ALL_SOURCES USES gmine_jobs gmine_io gmine_settings_file)
set_source_files_properties(contexts.c PROPERTIES COMPILE_DEFINITIONS GMINE_VERSION="${PROJECT_VERSION}")
