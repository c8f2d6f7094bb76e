enable_language(C)
add_executable(test_c_abi c/abi_test.c)
target_link_libraries(test_c_abi PRIVATE Fulcrum::c m)
# Padding in a struct would hold stray bytes where a later version has a field.
target_compile_options(test_c_abi PRIVATE -Wall -Wextra -Wpedantic -Wpadded -Werror)
set_target_properties(test_c_abi PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# A library that is built with a sanitizer runs only in a program that is too.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    separate_arguments(sanitizers NATIVE_COMMAND ${CMAKE_CXX_FLAGS})
    target_compile_options(test_c_abi PRIVATE ${sanitizers})
    set_target_properties(test_c_abi PROPERTIES LINKER_LANGUAGE CXX)
endif()

fulcrum_script_test(sdk_c c_test.py $<TARGET_FILE:test_c_abi>)
set(tests sdk_c)
if(FULCRUM_INSTALL AND NOT sanitizers)
    fulcrum_script_test(sdk_installed installed_test.py)
    fulcrum_script_test(sdk_dotnet dotnet_test.py)
    list(APPEND tests sdk_installed sdk_dotnet)
endif()
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "FULCRUM_BUILD=${PROJECT_BINARY_DIR}")
