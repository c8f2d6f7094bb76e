fulcrum_test(host
    SOURCES admin_guard_test.cpp events_test.cpp host_test.cpp load_shedder_test.cpp parts_test.cpp
        scene_library_test.cpp
    LIBRARIES Fulcrum::client Fulcrum::host Fulcrum::scene)

foreach(name IN ITEMS http serve streams udp)
    fulcrum_script_test(host_${name} ${name}_test.py)
    set_tests_properties(host_${name} PROPERTIES ENVIRONMENT "FULCRUM_PROGRAM=$<TARGET_FILE:fulcrum>")
endforeach()

foreach(name IN ITEMS assemblies full_disk join match tutorial results watch webhook
        agones api checkpoints drain limits log many_rooms metrics recordings rules)
    fulcrum_script_test(host_${name} ${name}_test.py)
    set_tests_properties(host_${name} PROPERTIES ENVIRONMENT
        "FULCRUM_PROGRAM=$<TARGET_FILE:fulcrum>;FULCRUM_CLIENT=$<TARGET_FILE:fulcrum-client>")
endforeach()
