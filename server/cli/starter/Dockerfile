# `fulcrum` is the image that Fulcrum's own Dockerfile builds.
FROM fulcrum
COPY . /games/@NAME@
# No image is made of a game whose tests fail.
RUN ["fulcrum", "test", "/games/@NAME@"]
ENV FULCRUM_SCENE=/games/@NAME@
