fulcrum_library(test_movement games.cpp)
target_compile_definitions(fulcrum_test_movement PRIVATE FULCRUM_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(fulcrum_test_movement PUBLIC Fulcrum::test_drives Fulcrum::test_browser)

fulcrum_test(scripted
    SOURCES examples_test.cpp language_test.cpp prediction_test.cpp room_test.cpp
    LIBRARIES Fulcrum::test_movement Fulcrum::script)
