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
      # A web page that points its own name at this machine is refused.
      - FULCRUM_ALLOW_HOST=localhost
      - FULCRUM_GAMES=/games
      - FULCRUM_DATA=/data
      # Short, since the matches go on from their checkpoints at the next start.
      - FULCRUM_DRAIN_LIMIT=5
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:7777:7777/tcp
      - 127.0.0.1:8080:8080/tcp
    volumes:
      - ./server/games:/games:ro
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
