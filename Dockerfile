# The gateway, editor and runner images. PocketBase has its own in pocketbase/.
ARG NODE_IMAGE=node:24-bookworm-slim
ARG CADDY_IMAGE=caddy:2-alpine

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
# A checkout made under umask 077 is readable only by its owner, and COPY keeps those modes.
RUN npm ci --ignore-scripts --prefer-offline --no-audit --no-fund && npm run build \
 && chmod -R a+rX package.json dist self-hosted

FROM ${NODE_IMAGE} AS product
COPY --from=build /src/package.json /opt/statewright/
COPY --from=build /src/dist /opt/statewright/dist
# A new volume takes the owner of the folder that it is mounted on.
RUN ln -s /opt/statewright/dist/statewright.js /usr/local/bin/statewright \
 && ln -s /opt/statewright/dist/sw-agent.js /usr/local/bin/sw-agent \
 && mkdir /runner /workspace && chown 1000:1000 /runner /workspace

FROM product AS gateway
USER 1000:1000
EXPOSE 3001
CMD ["statewright", "gateway"]

FROM product AS runner
# Perl starts commands under Landlock, which needs no privileges.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git pandoc perl poppler-utils python3 \
 && rm -rf /var/lib/apt/lists/*
USER 1000:1000
WORKDIR /workspace
CMD ["sh", "-c", "STATEWRIGHT_API_KEY=$(cat /runner/key) exec sw-agent serve --scratch /workspace --name runner"]

FROM ${CADDY_IMAGE} AS editor
COPY --from=build /src/self-hosted/editor.Caddyfile /etc/caddy/Caddyfile
COPY --from=build /src/self-hosted/tls.Caddyfile /etc/caddy/optional/tls
COPY --from=build /src/dist/editor /srv
ENV XDG_CONFIG_HOME=/tmp XDG_DATA_HOME=/certificates
RUN mkdir /certificates && chown 1000:1000 /certificates
USER 1000:1000
EXPOSE 8080
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile", "--adapter", "caddyfile"]
