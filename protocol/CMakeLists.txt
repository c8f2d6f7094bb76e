include(FulcrumSchemas)
include(FulcrumSodium)
if(NOT TARGET Fulcrum::sodium)
    message(FATAL_ERROR "libsodium was not found. Install it, or add its folder to CMAKE_PREFIX_PATH.")
endif()

fulcrum_schemas(link_schema schemas/link.fbs)
fulcrum_schemas(game_schema schemas/shape.fbs schemas/definitions.fbs schemas/game.fbs)
fulcrum_library(protocol
    admission/credential.cpp
    crypto/noise.cpp
    crypto/primitives.cpp
    link/bulk_pace.cpp
    link/link_messages.cpp
    link/message_queue.cpp
    link/stream_client.cpp
    link/stream_end.cpp
    session.cpp
    simulation/delay_line.cpp
    udp/congestion.cpp
    udp/datagrams.cpp
    udp/outbound.cpp
    udp/received_packets.cpp
    udp/reliable_stream.cpp
    udp/udp_client.cpp
    udp/udp_link.cpp
)
target_link_libraries(fulcrum_protocol PUBLIC Fulcrum::base PRIVATE Fulcrum::link_schema Fulcrum::sodium)

if(NOT FULCRUM_CLIENT_ONLY)
    target_sources(fulcrum_protocol PRIVATE
        admission/authenticator.cpp
        link/handshake_limiter.cpp
        admission/token.cpp
        link/stream_server.cpp
        simulation/simulated_network.cpp
        udp/udp_acceptor.cpp
    )
    find_package(nlohmann_json REQUIRED)
    target_link_libraries(fulcrum_protocol PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endif()
add_subdirectory(snapshot)
