fulcrum_script_test(play play_test.py $<TARGET_FILE:fulcrum> $<TARGET_FILE:fulcrum-client>)
fulcrum_test(rounds SOURCES rounds_test.cpp LIBRARIES Fulcrum::test_match)
