package endpointtest

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/signature"
)

func TestHelpdeskOpensOneTicketForAMail(t *testing.T) {
	t.Parallel()
	const key = "whsec_b25seSBmb3IgdGhlIHRlc3Qgb2YgbWFpbCBpbnRha2U="
	s := site{Workspace: New(t)}
	s.Apply(Files(t, "../../examples/helpdesk", nil)).OK()
	s.Post("admin/users", Values{"Id": "mailroom", "UserName": "mailroom", "Kind": "Service"}).OK()
	s.setSecret("mail.signing", key)
	send := func(id, mail string) *Answer {
		provider, request := NewClient(t, s.URL), httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
		request.Header.Set("webhook-id", id)
		Equal(t, nil, signature.Standard.Sign(request, []byte(mail), time.Now(), key))
		provider.Header = request.Header
		return provider.Post("inbound/mail", mail)
	}
	const mail = `{"subject": "Printer", "text": "It is on fire."}`
	first := send("msg_1", mail).OK().Body
	Equal(t, []any{first, 422, 400}, []any{send("msg_1", mail).OK().Body, send("msg_2", mail).Status, send("msg_3", "mail").Status})
	tickets := s.Query("ticket", nil).Items
	Equal(t, []any{1, "mailroom", first}, []any{len(tickets), tickets[0].CreatedBy, tickets[0].Number + "\n"})
}
