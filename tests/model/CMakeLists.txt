fulcrum_test(model SOURCES tables_test.cpp
    LIBRARIES Fulcrum::room Fulcrum::game_schema Fulcrum::stored_schema)

add_executable(print_tables print_tables.cpp)
fulcrum_configure(print_tables)
target_compile_options(print_tables PRIVATE -O0)
target_link_libraries(print_tables PRIVATE Fulcrum::json Fulcrum::model)

set(describe ../../tools/describe.py)
fulcrum_script_test(described ${describe} $<TARGET_FILE:print_tables> --check)
add_custom_target(describe ${FULCRUM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${describe}
    $<TARGET_FILE:print_tables>)
