package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/signature"
)

// mailEndpoint is for a mail provider who signs by the Standard Webhooks scheme. However often one mail is
// sent, it opens one ticket. It needs the service user "mailroom" and the secret "mail.signing".
func mailEndpoint() sdk.Function {
	return sdk.Endpoint("mail", http.HandlerFunc(receiveMail),
		sdk.Signed(signature.Standard, "mailroom", "mail.signing", "mail.signing.next"), sdk.KeyFromHeader("webhook-id"),
		sdk.MaxBody(1<<20), sdk.RateLimit(600, time.Minute))
}

func receiveMail(w http.ResponseWriter, r *http.Request) {
	var mail struct{ Subject, Text string }
	if err := json.NewDecoder(r.Body).Decode(&mail); err != nil {
		http.Error(w, "The body is not a mail in JSON.", http.StatusBadRequest)
		return
	}
	ticket, err := schema.TicketEntity.Create(r.Context(), schema.Ticket{Title: mail.Subject, Description: &mail.Text})
	if refusal, refused := errors.AsType[*sdk.Error](err); refused {
		http.Error(w, refusal.Error(), refusal.Status)
	} else if err != nil {
		http.Error(w, "The ticket cannot be opened now.", http.StatusServiceUnavailable)
	} else {
		_, _ = fmt.Fprintln(w, ticket.Number)
	}
}
