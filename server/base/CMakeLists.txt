fulcrum_library(base text.cpp utf8.cpp)
if(NOT FULCRUM_CLIENT_ONLY)
    target_sources(fulcrum_base PRIVATE normalize_text.cpp)  # It needs iconv.
endif()
