fulcrum_library(base printable.cpp text.cpp)
