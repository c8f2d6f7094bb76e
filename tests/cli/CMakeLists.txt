foreach(name commands game_tests limits manual modules new paths public_files schema)
    fulcrum_script_test(cli_${name} ${name}_test.py)
    set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT "FULCRUM=$<TARGET_FILE:fulcrum>")
endforeach()

add_test(NAME cli_rounds COMMAND fulcrum test ${CMAKE_CURRENT_SOURCE_DIR}/rounds)
foreach(game arena race)
    add_test(NAME cli_${game} COMMAND fulcrum test ${game})
endforeach()
