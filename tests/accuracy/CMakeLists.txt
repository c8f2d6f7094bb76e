fulcrum_script_test(accuracy accuracy.py "\"$<TARGET_FILE:fulcrum>\" simulate")
