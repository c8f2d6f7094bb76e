fulcrum_library(fuzz_targets
    files.cpp links.cpp messages.cpp sample.cpp stored.cpp target.cpp web.cpp)
set_target_properties(fulcrum_fuzz_targets PROPERTIES UNITY_BUILD OFF)
target_compile_options(fulcrum_fuzz_targets PRIVATE -O0)
target_link_libraries(fulcrum_fuzz_targets
    PUBLIC Fulcrum::base PRIVATE Fulcrum::client Fulcrum::host Fulcrum::snapshot)

fulcrum_test(fuzz_targets SOURCES targets_test.cpp LIBRARIES Fulcrum::fuzz_targets)
set_tests_properties(fuzz_targets PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzzer fuzzer.cpp)
    fulcrum_configure(fuzzer)
    target_link_libraries(fuzzer PRIVATE Fulcrum::fuzz_targets -fsanitize=fuzzer)
endif()
