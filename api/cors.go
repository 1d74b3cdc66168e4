package api

import (
	"net/http"

	"github.com/rs/cors"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
)

// preflightLifetime is for how many seconds a browser may remember that a request is allowed.
const preflightLifetime = 7200

// AllowOrigins lets pages from these origins call the host. A token travels in a header, so no cookie is ever asked for.
func AllowOrigins(origins []string, next http.Handler) http.Handler {
	if len(origins) == 0 {
		return next
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins, AllowedMethods: op.Methods, AllowedHeaders: []string{"*"}, MaxAge: preflightLifetime,
		ExposedHeaders: []string{wire.ReplayHeader, "Retry-After", "Content-Disposition", "Content-Range", "ETag"},
	}).Handler(next)
}
