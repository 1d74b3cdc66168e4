package host_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/viewwire"
)

func viewSamples(_ *testing.T, ws *Workspace) []request {
	const views = "entity/deal/views"
	shared := func(name string) string {
		return views + "/" + Data[viewwire.ViewVersion](ws.Post(views, Values{"Name": name, "Shared": true})).ID.String()
	}
	return []request{
		{"views.list", views, nil},
		{"views.create", views, Values{"Name": "Mine"}},
		{"views.update", shared("One"), Values{"RowVersion": "1", "Name": "Other"}},
		{"views.delete", shared("Two"), Values{"RowVersion": "1"}},
	}
}
