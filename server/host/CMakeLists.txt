fulcrum_library(host
    agones/agones.cpp
    agones/sidecar.cpp
    api/admin_guard.cpp
    api/api.cpp
    api/bodies.cpp
    api/call.cpp
    api/events.cpp
    api/forces_and_queries.cpp
    api/guess_limiter.cpp
    api/joints.cpp
    api/rooms.cpp
    api/rules.cpp
    api/scene_library.cpp
    api/storage.cpp
    credentials.cpp
    handover.cpp
    health_probe.cpp
    host.cpp
    http/client.cpp
    http/http_stream.cpp
    http/message.cpp
    http/request_parser.cpp
    http/router.cpp
    http/routes.cpp
    http/trust.cpp
    log.cpp
    metrics/exposition.cpp
    metrics/page.cpp
    metrics/room_meter.cpp
    net/address.cpp
    net/datagram_batch.cpp
    net/event_loop.cpp
    net/openssl.cpp
    net/socket.cpp
    net/tcp_listener.cpp
    net/tls.cpp
    net/tls_session.cpp
    processors.cpp
    redactor.cpp
    rooms/event_archive.cpp
    rooms/event_log.cpp
    rooms/hosted_room.cpp
    rooms/journal.cpp
    rooms/lobby.cpp
    rooms/room_def.cpp
    rooms/worker_pool.cpp
    server.cpp
    settings.cpp
    storage/checkpoint_shelf.cpp
    storage/data_folder.cpp
    storage/disk.cpp
    storage/event_shelf.cpp
    storage/recording_shelf.cpp
    storage/room_keeper.cpp
    storage/room_saver.cpp
    storage/scene_edits.cpp
    storage/storage.cpp
    storage/store.cpp
    transports/game_stream.cpp
    transports/udp_service.cpp
    transports/websocket.cpp
    watch/watched_scene.cpp
    watch/watcher.cpp
    webhook/webhook.cpp
)
# Only its headers: net/openssl.cpp loads the library.
find_package(OpenSSL 3 REQUIRED)
find_package(spdlog REQUIRED)
find_path(FULCRUM_ASIO_DIR asio.hpp REQUIRED)
find_library(FULCRUM_HTTP_PARSER http_parser REQUIRED)
find_library(FULCRUM_MD md REQUIRED)  # SHA-1, for the WebSocket handshake
find_library(FULCRUM_WSLAY wslay REQUIRED)
target_include_directories(fulcrum_host SYSTEM PRIVATE ${FULCRUM_ASIO_DIR} ${OPENSSL_INCLUDE_DIR})
target_link_libraries(fulcrum_host
    PUBLIC Fulcrum::replication Fulcrum::protocol
    PRIVATE Fulcrum::snapshot Fulcrum::sodium spdlog::spdlog_header_only
        ${FULCRUM_HTTP_PARSER} ${FULCRUM_MD} ${FULCRUM_WSLAY} ${CMAKE_DL_LIBS})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_FLAGS MATCHES sanitize=thread)
    # Asio uses fences that the sanitizer does not model, and g++ warns of each.
    target_compile_options(fulcrum_host PRIVATE -Wno-tsan)
endif()
