include(FulcrumSchemas)

fulcrum_schemas(link_schema schemas/link.fbs)
fulcrum_schemas(game_schema schemas/shape.fbs schemas/definitions.fbs schemas/game.fbs)
fulcrum_library(protocol
    admission/credential.cpp
    admission/gate.cpp
    admission/handshake_limiter.cpp
    admission/token.cpp
    crypto/noise.cpp
    crypto/primitives.cpp
    link/bulk_pace.cpp
    link/link_messages.cpp
    link/message_queue.cpp
    link/stream_link.cpp
    simulation/delay_line.cpp
    simulation/simulated_network.cpp
    udp/congestion.cpp
    udp/datagrams.cpp
    udp/outbound.cpp
    udp/received_packets.cpp
    udp/reliable_stream.cpp
    udp/udp_acceptor.cpp
    udp/udp_client.cpp
    udp/udp_link.cpp
    session.cpp
    text.cpp
)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
find_package(nlohmann_json REQUIRED)
target_link_libraries(fulcrum_protocol
    PRIVATE Fulcrum::link_schema PkgConfig::sodium nlohmann_json::nlohmann_json)
add_subdirectory(snapshot)
