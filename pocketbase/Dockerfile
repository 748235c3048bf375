ARG GO_IMAGE=golang:1.27-alpine
ARG BASE_IMAGE=alpine:3

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
RUN module=github.com/pocketbase/pocketbase \
 && version=$(go list -m -f '{{.Version}}' $module) \
 && go build -ldflags "-s -w -X $module.Version=${version#v}" -o /pocketbase $module/examples/base

# A checkout made under umask 077 is readable only by its owner, and COPY keeps those modes.
COPY migrations /opt/pocketbase/migrations
COPY hooks /opt/pocketbase/hooks
RUN chmod -R a+rX /opt/pocketbase

FROM ${BASE_IMAGE}
COPY --from=build /pocketbase /usr/local/bin/pocketbase
COPY --from=build /opt/pocketbase /opt/pocketbase
# A new volume takes the owner of the folder that it is mounted on.
RUN mkdir -m 700 /data /secrets && chown 1000:1000 /data /secrets
USER 1000:1000
EXPOSE 8090
CMD ["pocketbase", "serve", "--http=0.0.0.0:8090", "--dir=/data", \
     "--migrationsDir=/opt/pocketbase/migrations", "--hooksDir=/opt/pocketbase/hooks", \
     "--hooksPool=1", "--hooksWatch=false", "--automigrate=false"]
