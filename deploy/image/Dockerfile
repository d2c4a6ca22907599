# `make image` prepares the context: the program for each architecture, and Mozilla's CA roots.
FROM scratch
ARG TARGETARCH
COPY ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --chown=65532:65532 data /var/lib/chronicle
COPY --chmod=755 chronicle-${TARGETARCH} /chronicle
USER 65532:65532
ENV CHRONICLE_HOME=/var/lib/chronicle XDG_CACHE_HOME=/var/lib/chronicle/cache
EXPOSE 7420 7421 9464
ENTRYPOINT ["/chronicle"]
CMD ["serve", "--http", ":7420"]
