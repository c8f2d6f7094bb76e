foreach(name commands limits manual public_files schema)
    fulcrum_script_test(cli_${name} ${name}_test.py)
    set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT "FULCRUM=$<TARGET_FILE:fulcrum>")
endforeach()
