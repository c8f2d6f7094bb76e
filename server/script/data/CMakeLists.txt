# The part that needs the JSON reader, which clients do without.
fulcrum_library(script_data ../data.cpp ../default_tables.cpp)
target_link_libraries(fulcrum_script_data PUBLIC Fulcrum::script Fulcrum::json)
