package main

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/signature"
)

func main() {
	echo, note := http.HandlerFunc(echo), http.HandlerFunc(note)
	signed := func(scheme signature.Scheme) sdk.Option {
		return sdk.Signed(scheme, "robot", "partner", "partner.next")
	}
	shared := sdk.SharedSecret("X-Token", "robot", "partner", "partner.next")
	sdk.Serve(
		sdk.Endpoint("user", echo, sdk.AnyAuthenticatedUser(), sdk.MaxBody(10)),
		sdk.Endpoint("shared", echo, shared, sdk.MaxBody(1000)),
		sdk.Endpoint("bearer", echo, sdk.SharedSecret("Authorization", "robot", "partner")),
		sdk.Endpoint("github", echo, signed(signature.GitHub), sdk.MaxBody(1<<20)),
		sdk.Endpoint("large", echo, signed(signature.GitHub), sdk.MaxBody(32<<20)),
		sdk.Endpoint("slack", echo, signed(signature.Slack)),
		sdk.Endpoint("target", echo, signed(signature.Scheme{Header: "X-Signature", Signed: "{method} {target} {body}"})),
		sdk.Endpoint("off", echo, shared, sdk.DisabledByDefault()),
		sdk.Endpoint("slow", echo, signed(signature.GitHub), sdk.RateLimit(5, time.Hour)),
		sdk.Endpoint("slowUser", echo, sdk.AnyAuthenticatedUser(), sdk.RateLimit(1, time.Second)),

		sdk.Endpoint("stripe", note, signed(signature.Stripe), sdk.KeyFromBody("id", "events.1.id")),
		sdk.Endpoint("delivery", note, shared, sdk.KeyFromHeader("X-Delivery")),
		sdk.Endpoint("twin", note, shared, sdk.KeyFromHeader("X-Delivery")),
		sdk.Endpoint("own", note, sdk.AnyAuthenticatedUser(), sdk.KeyFromHeader("X-Delivery")),

		sdk.Endpoint("relay", http.HandlerFunc(relay), sdk.AnyAuthenticatedUser()),
		sdk.Endpoint("headers", http.HandlerFunc(headers), sdk.AnyAuthenticatedUser()),
	)
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("X-Body", fmt.Sprintf("%x", sha256.Sum256(body)))
	fmt.Fprintf(w, "%s %s %s [%s%s]", sdk.Caller(r.Context()).ID, r.Method, r.URL.RequestURI(), r.Header.Get("X-Token"), r.Header.Get("Authorization"))
}

// note writes a record, and then answers with the status that it is asked for.
func note(w http.ResponseWriter, r *http.Request) {
	if _, err := schema.NoteEntity.Create(r.Context(), schema.Note{Text: new(r.Header.Get("X-Text"))}); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	if status, err := strconv.Atoi(r.Header.Get("X-Status")); err == nil {
		secret, _ := sdk.Secret(r.Context(), "partner")
		w.WriteHeader(status)
		fmt.Fprint(w, "failed with ", secret)
		return
	}
	fmt.Fprint(w, rand.Text())
}

func relay(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, sdk.HasCode(sdk.Call(sdk.AsSystem(r.Context()), http.MethodPost, "inbound/shared", nil, nil), "security.forbidden"))
}

// headers answers with those in its query, spelt as they are there.
func headers(w http.ResponseWriter, r *http.Request) {
	for name, values := range r.URL.Query() {
		w.Header()[name] = values
	}
	w.WriteHeader(http.StatusCreated)
	fmt.Fprint(w, "<script>alert(1)</script>")
}
