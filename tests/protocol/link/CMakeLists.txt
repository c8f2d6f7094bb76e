find_package(nlohmann_json REQUIRED)
fulcrum_test(link
    SOURCES admission_test.cpp delivery_test.cpp udp_security_test.cpp
    LIBRARIES Fulcrum::protocol nlohmann_json::nlohmann_json)
