fulcrum_library(base normalize_text.cpp number_text.cpp text.cpp utf8.cpp)
if(NOT FULCRUM_CLIENT_ONLY)
    target_compile_definitions(fulcrum_base PRIVATE FULCRUM_ICONV)
endif()
