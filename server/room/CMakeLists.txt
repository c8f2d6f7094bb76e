fulcrum_library(room
    gate.cpp
    input_buffer.cpp
    room.cpp
    seats.cpp
)
target_link_libraries(fulcrum_room PUBLIC Fulcrum::scene Fulcrum::wire)
