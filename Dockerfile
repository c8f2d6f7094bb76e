FROM docker.io/library/debian:trixie-slim AS build
WORKDIR /fulcrum
COPY tools/install.sh tools/packages.txt tools/
RUN tools/install.sh build

COPY . .
RUN cmake --preset release -DFULCRUM_BUILD_TESTS=OFF \
    && cmake --build build --target fulcrum \
    && strip build/bin/fulcrum \
    && cmake --install build --component notices --prefix notices
# The packages that hold the program's libraries are all that the final image needs, and for an
# HTTPS webhook the authorities.
RUN ldd build/bin/fulcrum | awk '/=>/ {print $3}' \
    | xargs realpath | xargs dpkg --search \
    | cut -d: -f1 | sort -u > runtime-packages.txt \
    && echo ca-certificates >> runtime-packages.txt


FROM docker.io/library/debian:trixie-slim
COPY --from=build /fulcrum/runtime-packages.txt /tmp/
RUN apt-get update \
    && xargs apt-get install -y --no-install-recommends < /tmp/runtime-packages.txt \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* /tmp/* \
    && groupadd --gid 10001 fulcrum \
    && useradd --uid 10001 --gid 10001 --no-create-home --shell /usr/sbin/nologin fulcrum \
    && install --directory --owner=fulcrum --group=fulcrum /data
COPY --from=build /fulcrum/build/bin/fulcrum /usr/local/bin/
COPY --from=build /fulcrum/LICENSE /fulcrum/notices/share/doc/fulcrum/ /usr/local/share/doc/fulcrum/

USER 10001:10001
ENV FULCRUM_BIND=0.0.0.0
EXPOSE 7777/udp 7777/tcp 8080/tcp
HEALTHCHECK --interval=10s --timeout=3s CMD ["fulcrum", "health"]
ENTRYPOINT ["fulcrum"]
CMD ["serve"]
