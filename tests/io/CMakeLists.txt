add_library(gmine_reading STATIC reading.c)
target_link_libraries(gmine_reading PUBLIC gmine_internals gmine_archive gmine_z Threads::Threads)
target_compile_definitions(gmine_reading PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(name archives arrays attribute_formats edge_lists formats id_dictionary large_files published_graphs
        reading_faults sample_files stored_files tables vertex_files)
    gmine_test(${name} test_${name}.c)
    target_link_libraries(test_${name} PRIVATE gmine_reading)
endforeach()
foreach(name numbers table writers)
    gmine_test(${name} test_${name}.c)
endforeach()
