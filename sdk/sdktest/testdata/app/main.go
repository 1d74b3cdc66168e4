package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/purlin/purlin/sdk"
)

func main() {
	sdk.Serve(
		sdk.Command("partner", partner, sdk.AnyAuthenticatedUser()),
		sdk.Endpoint("echo", http.HandlerFunc(echo), sdk.AnyAuthenticatedUser()),
	)
}

func partner(ctx context.Context, _ struct{}) ([]string, error) {
	url, urlErr := sdk.Variable(ctx, "partner.url")
	token, tokenErr := sdk.Secret(ctx, "partner.token")
	return []string{url, token}, errors.Join(urlErr, tokenErr)
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Println("echoing", string(body))
	fmt.Fprint(w, sdk.Caller(r.Context()).ID, " ", r.URL.RequestURI(), " ", string(body))
}
