# By pattern, so that a new kind of controller is registered in controller.hpp alone.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
fulcrum_library(control ${sources})
target_link_libraries(fulcrum_control PUBLIC Fulcrum::physics)
