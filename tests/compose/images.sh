#!/bin/bash
# Builds every image with buildah and runs the Compose tests on them, with no Docker engine and no registry.
# One base image, made from Debian and this machine's node, go and caddy, stands in for all the published ones.
# Needs root, buildah, debootstrap, caddy, ip and docker compose.
set -euo pipefail
cd "$(dirname "$0")/../.."
export STORAGE_DRIVER=vfs BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
base=localhost/statewright-base

if ! buildah inspect --type image $base >/dev/null 2>&1; then
  container=$(buildah from scratch)
  root=$(buildah mount "$container")
  debootstrap --variant=minbase --include=ca-certificates,wget bookworm "$root" >/dev/null
  cp -L "$(command -v node)" "$(command -v caddy)" "$root/usr/local/bin/"
  cp -rL "$(dirname "$(realpath "$(command -v npm)")")/.." "$root/opt/npm"
  cp -rL "$(go env GOROOT)" "$root/opt/go"
  ln -s /opt/npm/bin/npm-cli.js "$root/usr/local/bin/npm"
  ln -s /opt/go/bin/go "$root/usr/local/bin/go"
  cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
  buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin \
    --env NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "$container"
  buildah commit --quiet --rm "$container" $base
fi

build() { buildah bud --quiet --pull-never --layers "$@"; }
build --build-arg GO_IMAGE=$base --build-arg BASE_IMAGE=$base --tag statewright-pocketbase \
  --volume "$(go env GOMODCACHE):/root/go/pkg/mod" --volume "$(go env GOCACHE):/root/.cache/go-build" pocketbase
for target in gateway editor runner; do
  build --build-arg NODE_IMAGE=$base --build-arg CADDY_IMAGE=$base --target $target --tag statewright-$target \
    --volume "$(npm config get cache):/root/.npm" .
done

# The services listen on every address and on fixed ports, so they get a network of their own.
COMPOSE_ENGINE=buildah unshare --net sh -c 'ip link set lo up && npx vitest run --project compose'
