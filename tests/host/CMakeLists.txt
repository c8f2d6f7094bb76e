fulcrum_test(host
    SOURCES admin_guard_test.cpp events_test.cpp host_test.cpp load_shedder_test.cpp parts_test.cpp
        scene_library_test.cpp
    LIBRARIES Fulcrum::client Fulcrum::host Fulcrum::scene)

foreach(name IN ITEMS http serve streams udp)
    fulcrum_script_test(host_${name} ${name}_test.py)
    set_tests_properties(host_${name} PROPERTIES ENVIRONMENT "FULCRUM_PROGRAM=$<TARGET_FILE:fulcrum>")
endforeach()

foreach(name IN ITEMS agones api assemblies checkpoints drain fields full_disk join limits log
        many_rooms match metrics recordings results rules tutorial watch webhook)
    fulcrum_script_test(host_${name} ${name}_test.py)
    set_tests_properties(host_${name} PROPERTIES ENVIRONMENT
        "FULCRUM_PROGRAM=$<TARGET_FILE:fulcrum>;FULCRUM_CLIENT=$<TARGET_FILE:fulcrum-client>")
endforeach()
