package principals_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

func TestAnyoneGetsNamesButSearchingNeedsAPermission(t *testing.T) {
	t.Parallel()
	type entries = []principalwire.DirectoryEntry
	found := func(a *Answer) entries { return Data[wire.Page[principalwire.DirectoryEntry]](a).Items }
	ws := New(t)
	ann := ws.User("ann")
	ws.Post("admin/users", Values{"Id": "b", "UserName": "bo@example.test"}).OK()
	ws.Post("admin/users", Values{"Id": "c", "UserName": "cy", "DisplayName": "Cy Bond"}).OK()
	ws.Post("admin/users", Values{"Id": "d", "UserName": "di", "DisplayName": "Di Bolt", "Blocked": true}).OK()
	ws.Post("admin/groups", Values{"Id": "north", "Name": "North"}).OK()

	Equal(t, entries{{ID: "b", Name: "bo"}, {ID: "d", Name: "Di Bolt"}}, found(ann.Post("directory/users/names", Values{"Ids": []string{"d", "b", "absent"}})))
	ann.Post("directory/users/names", Values{"Ids": make([]string, 1001)}).Fails(422, "principals.invalid@Ids")
	ann.Post("directory/secrets/names", Values{}).Fails(404, "directory.notFound")
	Equal(t, 400, ann.Post("directory/users/names", Values{"Ids": []string{"a\x00"}}).Status/100*100)
	Equal(t, 403, ann.Get("directory/users").Status)

	ws.Do(http.MethodPut, "admin/roles/everyone/permissions/"+principals.SearchDirectory, nil).OK()
	Equal(t, entries{{ID: "b", Name: "bo"}, {ID: "c", Name: "Cy Bond"}}, found(ann.Get("directory/users?Search=BO")))
	Equal(t, entries{{ID: "north", Name: "North"}}, found(ann.Get("directory/groups")))
	Equal(t, entries{{ID: "admin", Name: "Administrator"}}, found(ann.Get("directory/roles?Limit=1")))
}
