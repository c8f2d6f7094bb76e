# `fulcrum` is the image that Fulcrum's own Dockerfile builds.
FROM fulcrum
COPY . /game
# No image is made of a game whose tests fail.
RUN ["fulcrum", "test", "/game"]
ENV FULCRUM_SCENE=/game
