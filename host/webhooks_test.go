package host_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func webhookSamples(t *testing.T, ws *Workspace) []request {
	const path = "admin/webhooks/mirror"
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	mirror := Values{
		"Url": receiver.URL + "/${secret:token}", "Headers": Values{"Authorization": "Bearer ${secret:token}"},
		"Secrets": []string{"token"}, "UserId": "system", "Types": []string{"office.closed"},
	}
	ws.Do(http.MethodPut, path, mirror).OK()
	return []request{
		{name: "webhooks.list"},
		{"webhooks.get", path, nil},
		{"webhooks.put", path, mirror},
		{"webhooks.test", path + "/test", nil},
		{"webhooks.redeliver", path + "/redeliver", Values{}},
		{"webhooks.delete", path, nil},
	}
}
