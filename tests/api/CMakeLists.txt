foreach(name IN ITEMS bindings options public_api settings table writers)
    gmine_test(${name} test_${name}.c)
endforeach()
target_compile_definitions(test_public_api PRIVATE DATASETS="${PROJECT_SOURCE_DIR}/datasets")
