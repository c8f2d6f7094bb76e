if(NOT DEFINED FULCRUM_CLIENT_TLS)
    find_package(OpenSSL 1.1.1)
endif()
option(FULCRUM_CLIENT_TLS "Let clients connect to tls:// addresses, through OpenSSL" ${OPENSSL_FOUND})

fulcrum_library(client
    core/core.cpp
    core/input_sender.cpp
    core/prediction/blueprints.cpp
    core/prediction/briefing.cpp
    core/prediction/input_log.cpp
    core/prediction/predicted_view.cpp
    core/prediction/predictor.cpp
    core/prediction/reconciler.cpp
    core/prediction/scenery.cpp
    core/prediction/simulation.cpp
    core/prediction/slots.cpp
    core/replica.cpp
    core/session.cpp
    core/shape_store.cpp
    core/steered_clock.cpp
    core/track.cpp
    net/client.cpp
    net/connector.cpp
    net/endpoint.cpp
    net/socket.cpp
)
target_link_libraries(fulcrum_client
    PUBLIC Fulcrum::wire
    PRIVATE Fulcrum::game_schema Fulcrum::snapshot $<$<PLATFORM_ID:Windows>:ws2_32>)

if(FULCRUM_CLIENT_TLS)
    find_package(OpenSSL REQUIRED)
    target_sources(fulcrum_client PRIVATE net/tls.cpp)
    target_link_libraries(fulcrum_client PRIVATE OpenSSL::SSL)
else()
    target_sources(fulcrum_client PRIVATE net/no_tls.cpp)
endif()
