fulcrum_test(snapshot SOURCES snapshot_test.cpp LIBRARIES Fulcrum::snapshot)
