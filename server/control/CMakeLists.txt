fulcrum_library(control
    car.cpp
    carrier.cpp
    character.cpp
    controller.cpp
    crevice.cpp
    direct.cpp
    footing.cpp
    ground.cpp
    input.cpp
    rigid.cpp
    ship.cpp
    suspension.cpp
    tyres.cpp
    upright.cpp
)
target_link_libraries(fulcrum_control PUBLIC Fulcrum::physics)
