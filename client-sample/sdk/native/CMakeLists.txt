if(NOT DEFINED FULCRUM_CLIENT_TLS)
    find_package(OpenSSL 1.1.1)
endif()
option(FULCRUM_CLIENT_TLS "Let clients connect to tls:// addresses, through OpenSSL" ${OPENSSL_FOUND})

fulcrum_library(client
    client.cpp
    connector.cpp
    endpoint.cpp
    socket.cpp
)
target_link_libraries(fulcrum_client
    PUBLIC Fulcrum::client_core
    PRIVATE Fulcrum::game_schema Fulcrum::snapshot $<$<PLATFORM_ID:Windows>:ws2_32>)

if(FULCRUM_CLIENT_TLS)
    find_package(OpenSSL REQUIRED)
    target_sources(fulcrum_client PRIVATE tls.cpp)
    target_link_libraries(fulcrum_client PRIVATE OpenSSL::SSL)
else()
    target_sources(fulcrum_client PRIVATE no_tls.cpp)
endif()
