# Serves everything over HTTPS at STATEWRIGHT_DOMAIN. See "TLS" in self-hosted/README.md.
services:
  gateway:
    environment:
      STATEWRIGHT_PUBLIC_URL: https://${STATEWRIGHT_DOMAIN:?Set STATEWRIGHT_DOMAIN in .env to the name that your team uses}

  editor:
    environment:
      STATEWRIGHT_DOMAIN: ${STATEWRIGHT_DOMAIN:?Set STATEWRIGHT_DOMAIN in .env to the name that your team uses}
      STATEWRIGHT_TLS: ${STATEWRIGHT_TLS:-internal}
      CADDY_SITES: optional
    ports:
      - 80:8081
      - 443:8443
    volumes:
      - certificates:/certificates

volumes:
  certificates:
