fulcrum_library(control
    car.cpp
    character.cpp
    controller.cpp
    direct.cpp
    footing.cpp
    input.cpp
    rigid.cpp
    ship.cpp
    tyres.cpp
)
target_link_libraries(fulcrum_control PUBLIC Fulcrum::physics)
