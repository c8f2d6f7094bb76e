fulcrum_library(host
    agones/agones.cpp
    agones/sidecar.cpp
    api/admin_guard.cpp
    api/api.cpp
    api/assemblies.cpp
    api/bodies.cpp
    api/call.cpp
    api/commands.cpp
    api/events.cpp
    api/forces_and_queries.cpp
    api/guess_limiter.cpp
    api/join.cpp
    api/joints.cpp
    api/players.cpp
    api/properties.cpp
    api/matchmaker.cpp
    api/rooms.cpp
    api/rules.cpp
    api/scene_library.cpp
    api/storage.cpp
    events/event_archive.cpp
    events/event_log.cpp
    events/journal.cpp
    http/client.cpp
    http/http_stream.cpp
    http/message.cpp
    http/request_parser.cpp
    http/router.cpp
    http/trust.cpp
    log.cpp
    metrics/exposition.cpp
    metrics/room_meter.cpp
    net/address.cpp
    net/datagram_batch.cpp
    net/event_loop.cpp
    net/socket.cpp
    net/tcp_listener.cpp
    net/tls.cpp
    net/tls_session.cpp
    redactor.cpp
    rooms/create_room.cpp
    rooms/hosted_room.cpp
    rooms/load_shedder.cpp
    rooms/lobby.cpp
    rooms/restore.cpp
    rooms/room_clients.cpp
    rooms/room_job.cpp
    rooms/seat_book.cpp
    rooms/served_assets.cpp
    server/credentials.cpp
    server/health_probe.cpp
    server/host.cpp
    server/metrics_page.cpp
    server/playback_loop.cpp
    server/processors.cpp
    server/result_delivery.cpp
    server/routes.cpp
    server/server.cpp
    server/settings.cpp
    storage/asset_store.cpp
    storage/checkpoint_store.cpp
    storage/data_folder.cpp
    storage/disk.cpp
    storage/event_store.cpp
    storage/recording_store.cpp
    storage/room_saver.cpp
    storage/room_storage.cpp
    storage/scene_edits.cpp
    storage/storage.cpp
    storage/volume.cpp
    transports/game_stream.cpp
    transports/udp_service.cpp
    transports/websocket.cpp
    watch/watched_scene.cpp
    watch/watcher.cpp
    webhook/webhook.cpp
    worker_pool.cpp
)
find_package(OpenSSL 3 REQUIRED)
find_package(spdlog REQUIRED)
find_path(FULCRUM_ASIO_DIR asio.hpp REQUIRED)
find_library(FULCRUM_HTTP_PARSER NAMES llhttp http_parser REQUIRED)
if(FULCRUM_HTTP_PARSER MATCHES "llhttp[^/]*$")
    target_compile_definitions(fulcrum_host PRIVATE FULCRUM_LLHTTP)
endif()
find_library(FULCRUM_WSLAY wslay REQUIRED)
target_include_directories(fulcrum_host SYSTEM PRIVATE ${FULCRUM_ASIO_DIR})
target_link_libraries(fulcrum_host
    PUBLIC Fulcrum::replication Fulcrum::protocol
    PRIVATE Fulcrum::snapshot OpenSSL::SSL spdlog::spdlog_header_only
        ${FULCRUM_HTTP_PARSER} ${FULCRUM_WSLAY})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_FLAGS MATCHES sanitize=thread)
    # Asio uses fences that the sanitizer does not model, and g++ warns of each.
    target_compile_options(fulcrum_host PRIVATE -Wno-tsan)
endif()
