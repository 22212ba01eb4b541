# hack/image makes an image of the same layout with no engine. See docs/packaging.md.
ARG NODE_VERSION=24.16.0

# The bundles are the same on every architecture, so nothing runs under emulation.
FROM --platform=$BUILDPLATFORM docker.io/library/node:${NODE_VERSION}-bookworm AS build
WORKDIR /src
COPY . .
RUN npx --yes pnpm@12.30.1 install --frozen-lockfile --ignore-scripts
RUN node hack/src/image/stage.ts /out

FROM docker.io/library/node:${NODE_VERSION}-bookworm-slim AS runtime

# glibc and libstdc++, with no shell or package manager.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=runtime /usr/local/bin/node /usr/local/bin/node
COPY --from=runtime /usr/local/LICENSE /usr/local/share/doc/node/LICENSE
COPY --from=build /out/ /
LABEL org.opencontainers.image.title=yurt-manager
LABEL org.opencontainers.image.licenses=Apache-2.0
ENV PATH=/usr/local/bin
# Makes glibc return freed memory. See docs/packaging.md.
ENV MALLOC_ARENA_MAX=1
ENV MALLOC_TRIM_THRESHOLD_=131072
WORKDIR /
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/yurt-manager"]
