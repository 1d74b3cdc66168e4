FROM golang:1.27-trixie AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /purlin ./cmd/purlin

# The image keeps Go, to build a workspace's code, and has PostgreSQL, for backups and a private database.
FROM golang:1.27-trixie
RUN apt-get update && apt-get install -y --no-install-recommends postgresql && rm -rf /var/lib/apt/lists/* \
	&& useradd --system --create-home --home-dir /var/lib/purlin purlin
COPY --from=build /purlin /usr/local/bin/purlin
USER purlin
WORKDIR /var/lib/purlin
ENV PURLIN_DATA=/var/lib/purlin/data PURLIN_LISTEN=0.0.0.0:8080 GOPATH=/var/lib/purlin/go
VOLUME /var/lib/purlin
EXPOSE 8080
HEALTHCHECK CMD curl -fsS http://127.0.0.1:8080/readyz || exit 1
ENTRYPOINT ["purlin"]
CMD ["serve"]
