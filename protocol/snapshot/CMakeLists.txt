fulcrum_library(snapshot decoder.cpp encoder.cpp forecast.cpp history.cpp priors.cpp quantise.cpp)
