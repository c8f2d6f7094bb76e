# `docker compose up --build` gives the same server as ./run.sh, at http://127.0.0.1:8080.
services:
  fulcrum:
    build: .
    image: fulcrum
    # Guests are safe here only because the ports below are published on this machine alone.
    command: [serve, --allow-guests]
    environment:
      - FULCRUM_SCENE
      - FULCRUM_SECRET
      - FULCRUM_ADMIN_TOKEN
      - FULCRUM_GAMES=/games
    ports:
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:7777:7777/tcp
      - 127.0.0.1:8080:8080/tcp
    volumes:
      - ./server/games:/games:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
