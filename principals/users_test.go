package principals_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

var collections = map[string]string{"admin/users": "UserName", "admin/roles": "Name", "admin/groups": "Name"}

func TestCallersChooseStableIDs(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for collection, name := range collections {
		for i, id := range []string{"7", "auth0|5f7c", "a+b@example.test", "urn:hr:1", "Ann", "ann", strings.Repeat("a", 128)} {
			made := ws.Post(collection, Values{"Id": id, name: fmt.Sprint("n", i)})
			Equal[any](t, id, Data[Values](made)["Id"])
			for _, escaped := range []string{id, url.PathEscape(id), url.QueryEscape(id)} {
				Equal(t, made.Body, ws.Get(collection+"/"+escaped).Body)
			}
			ws.Post(collection, Values{"Id": id, name: "another"}).Fails(409, "principals.duplicate@Id")
		}
		for _, id := range []string{"a/b", "a b", " a", "..", "a%2Fb", "é", "a\n", strings.Repeat("a", 129), "system", "SYSTEM"} {
			ws.Post(collection, Values{"Id": id, name: "bad"}).Fails(422, "principals.invalid@Id")
		}
		Equal(t, 36, len(fmt.Sprint(Data[Values](ws.Post(collection, Values{name: "chosen"}))["Id"])))
	}
	ws.Get("admin/users/system").Fails(404, "users.notFound")
}

func TestNamesAreStoredAsTypedAndFreedByARename(t *testing.T) {
	t.Parallel()
	ws := New(t)
	const typed = " Straße Zoe\u0308 "
	Equal(t, typed, userOf(ws.Post("admin/users", Values{"Id": "a", "UserName": typed, "Email": "a@example.test"})).UserName)
	ws.Post("admin/users", Values{"Id": "b", "UserName": strings.Repeat("é", principals.MaxNameLength)}).OK()
	patch(ws.Client, "b", Values{"UserName": "STRASSE ZOË"}).Fails(409, "principals.duplicate@UserName")
	patch(ws.Client, "b", Values{"UserName": "A@example.test"}).Fails(409, "principals.duplicate@UserName")
	patch(ws.Client, "b", Values{"Email": "A@example.test"}).Fails(409, "principals.duplicate@Email")
	patch(ws.Client, "b", Values{"UserName": " ", "DisplayName": "two\nlines"}).Fails(422, "principals.invalid@UserName", "principals.invalid@DisplayName")
	Equal(t, "1", userOf(ws.Get("admin/users/b")).RowVersion)

	Equal(t, "strasse zoë", userOf(patch(ws.Client, "a", Values{"UserName": "strasse zoë"})).UserName)
	Equal(t, nil, userOf(patch(ws.Client, "a", Values{"UserName": "ann", "Email": ""})).Email)
	patch(ws.Client, "b", Values{"UserName": typed, "Email": "a@example.test"}).OK()

	answers := Together(8, func(i int) *Answer {
		return ws.Post("admin/users", Values{"UserName": "Twin" + strings.Repeat(" ", i)})
	})
	Equal(t, map[int]int{200: 1, 409: 7}, Statuses(answers))
}

func TestUnblockingBringsBackTheUserButNotTheSession(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ann := ws.User("ann", "admin")
	Equal(t, []string{"admin", "everyone"}, userOf(patch(ws.Client, "ann", Values{"Blocked": true})).RoleIDs)
	login(ws.Client, "ann", Password).Fails(401, "auth.invalidCredentials")
	Equal(t, true, userOf(patch(ws.Client, "ann", Values{"DisplayName": "Ann"})).Blocked)
	patch(ws.Client, "ann", Values{"Blocked": false}).OK()
	ann.Get("auth/me").Fails(401, "auth.invalidToken")
	ws.SignIn("ann", Password).Get("admin/users").OK()
}

func TestDeletedUserKeepsTheIDAndLosesTheRest(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: note}`)
	ann := ws.User("ann", "admin")
	addGroup(ws.Client, "team", "ann")
	note := ann.Create("note", Values{})
	ws.Do(http.MethodDelete, "admin/users/ann", nil).Fails(400, "request.rowVersion.required@RowVersion")
	deleted := userOf(remove(ws.Client, "admin/users/ann"))
	Equal(t, deleted, userOf(ws.Get("admin/users/ann")))
	Equal(t, []any{true, "ann", false, 0, 0}, []any{deleted.DeletedAt != nil, deleted.UserName, deleted.HasPassword, len(deleted.RoleIDs), len(deleted.GroupIDs)})
	ann.Get("auth/me").Fails(401, "auth.invalidToken")
	login(ws.Client, "ann", Password).Fails(401, "auth.invalidCredentials")
	Equal(t, "ann", ws.Read(note).CreatedBy)

	patch(ws.Client, "ann", Values{"Blocked": false}).Fails(409, "users.deleted")
	remove(ws.Client, "admin/users/ann").Fails(409, "users.deleted")
	ws.Do(http.MethodPut, "admin/groups/team/members/ann", nil).Fails(409, "users.deleted")
	ws.Post("admin/users", Values{"Id": "ann", "UserName": "new"}).Fails(409, "principals.duplicate@Id")
	ws.Post("admin/users", Values{"Id": "ann2", "UserName": "ann"}).OK()
	Equal(t, [][]string{{"ann2", "owner"}, {"ann"}}, [][]string{listedUsers(ws.Client, ""), listedUsers(ws.Client, "Deleted=true")})
}

// listedUsers returns the ids on all pages.
func listedUsers(c *Client, query string) (ids []string) {
	for cursor := new(""); cursor != nil; {
		page := Data[wire.Page[principalwire.User]](c.Get("admin/users?Limit=2&Cursor=" + url.QueryEscape(*cursor) + "&" + query))
		for _, user := range page.Items {
			ids = append(ids, user.ID)
		}
		cursor = page.NextCursor
	}
	return ids
}

func TestListingUsers(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Post("admin/users", Values{"Id": "a+1", "UserName": "Zoë", "Email": "zoe@example.test", "RoleIds": []string{"admin"}}).OK()
	ws.Post("admin/users", Values{"Id": "a|2", "UserName": "5%", "Email": "zed@example.test"}).OK()
	ws.Post("admin/users", Values{"Id": "B", "UserName": "55"}).OK()
	addGroup(ws.Client, "team", "B", "a+1")
	for query, want := range map[string][]string{
		"": {"B", "a+1", "a|2", "owner"}, "Search=Z": {"a+1", "a|2"}, "Search=ZOE%CC%88": {"a+1"}, "Search=5%25": {"a|2"},
		"RoleId=admin": {"a+1"}, "GroupId=team": {"B", "a+1"}, "GroupId=team&Search=5": {"B"}, "RoleId=none": nil,
	} {
		Equal(t, want, listedUsers(ws.Client, query))
	}
	ws.Get("admin/users?Deleted=true&Search=z").Fails(422, "principals.invalid@Search")
}

func TestExtendedData(t *testing.T) {
	t.Parallel()
	ws := New(t)
	entries := func(n int) Values {
		data := Values{}
		for i := range n {
			data[fmt.Sprint("hr.", i)] = ""
		}
		return data
	}
	for collection, name := range collections {
		path := collection + "/x"
		set := func(change Values) *Answer {
			change["RowVersion"] = Data[Values](ws.Get(path))["RowVersion"]
			return ws.Do(http.MethodPatch, path, change)
		}
		holds := func(want Values, a *Answer) {
			t.Helper()
			Equal(t, []any{want, want}, []any{Data[Values](a)["ExtendedData"], Data[Values](ws.Get(path))["ExtendedData"]})
		}
		holds(Values{}, ws.Post(collection, Values{"Id": "x", name: "x"}))
		kept := Values{strings.Repeat("é", principals.MaxExtendedKeyLength): strings.Repeat("é", principals.MaxExtendedValueLength), "purline.a": "b"}
		holds(entries(principals.MaxExtendedEntries), set(Values{"ExtendedData": entries(principals.MaxExtendedEntries)}))
		holds(kept, set(Values{"ExtendedData": kept}))
		for _, refused := range []Values{
			entries(principals.MaxExtendedEntries + 1), {strings.Repeat("k", principals.MaxExtendedKeyLength+1): ""},
			{"k": strings.Repeat("v", principals.MaxExtendedValueLength+1)}, {"": ""}, {"purlin.a": ""}, {"Purlin:a": ""},
		} {
			set(Values{"ExtendedData": refused}).Fails(422, "principals.invalid@ExtendedData")
			ws.Post(collection, Values{name: "y", "ExtendedData": refused}).Fails(422, "principals.invalid@ExtendedData")
		}
		set(Values{"ExtendedData": Values{"k": "a\x00"}}).Fails(400, "request.badText@ExtendedData")
		set(Values{"ExtendedData": Values{"k": 7}}).Fails(400, "request.malformed@ExtendedData.k")
		holds(kept, set(Values{name: "renamed"}))

		before, logged := ws.Get(path).Body, logLength(ws)
		holds(kept, set(Values{"ExtendedData": nil}))
		holds(kept, set(Values{"ExtendedData": kept, name: "renamed"}))
		Equal(t, []any{before, logged}, []any{ws.Get(path).Body, logLength(ws)})
		holds(Values{}, set(Values{"ExtendedData": Values{}}))
	}
}

func TestRolesAreReplacedLiterally(t *testing.T) {
	t.Parallel()
	ws := New(t)
	addRole(ws.Client, "clerk").OK()
	ws.User("ann", "admin", "configurator")
	roles := func(ids any) []string { return userOf(patch(ws.Client, "ann", Values{"RoleIds": ids})).RoleIDs }
	Equal(t, []string{"admin", "configurator", "everyone"}, roles(nil))
	Equal(t, []string{"clerk", "everyone"}, roles([]string{"clerk", "clerk"}))
	Equal(t, []string{"everyone"}, roles([]string{}))
	patch(ws.Client, "ann", Values{"RoleIds": []string{"clerk", "Clerk"}}).Fails(422, "principals.invalid@RoleIds")
	Equal(t, []string{"everyone"}, userOf(ws.Get("admin/users/ann")).RoleIDs)
}

func TestMembershipLimit(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.DB.Run(fmt.Sprintf(`INSERT INTO purlin.groups (id, name) SELECT n, n FROM generate_series(0, %d) n`, principals.MaxMemberships))
	var ids []string
	for i := range principals.MaxMemberships {
		ids = append(ids, fmt.Sprint(i+1))
	}
	Equal(t, principals.MaxMemberships, len(userOf(patch(ws.Client, "owner", Values{"GroupIds": ids})).GroupIDs))
	ws.Do(http.MethodPut, "admin/groups/0/members/owner", nil).Fails(422, "principals.invalid")
}

func TestGroups(t *testing.T) {
	t.Parallel()
	ws := New(t)
	addGroup(ws.Client, "team", "owner")
	logged := logLength(ws)
	Equal(t, []string{"team"}, userOf(ws.Do(http.MethodPut, "admin/groups/team/members/owner", nil)).GroupIDs)
	Equal(t, logged, logLength(ws))
	ws.Do(http.MethodPut, "admin/groups/team/members/nobody", nil).Fails(404, "users.notFound")
	ws.Do(http.MethodDelete, "admin/groups/none/members/owner", nil).Fails(404, "groups.notFound")
	ws.Do(http.MethodPatch, "admin/groups/team", Values{"RowVersion": "9", "Name": "Late"}).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	remove(ws.Client, "admin/groups/team").Fails(409, "principals.inUse")

	Equal(t, []string{}, userOf(ws.Do(http.MethodDelete, "admin/groups/team/members/owner", nil)).GroupIDs)
	remove(ws.Client, "admin/groups/team").OK()
	ws.Get("admin/groups/team").Fails(404, "groups.notFound")
	ws.Post("admin/groups", Values{"Id": "team", "Name": "Again"}).Fails(409, "principals.duplicate@Id")
	patch(ws.Client, "owner", Values{"GroupIds": []string{"team"}}).Fails(422, "principals.invalid@GroupIds")
}

func TestNobodyJoinsWhatIsBeingDeleted(t *testing.T) {
	t.Parallel()
	ws := New(t)
	other := ws.Another()
	for round := range 10 {
		id := fmt.Sprint("x", round)
		for collection, member := range map[string]string{"admin/roles": "RoleIds", "admin/groups": "GroupIds"} {
			ws.Post(collection, Values{"Id": id, "Name": id}).OK()
			joined := Later(func() *Answer {
				return other.Post("admin/users", Values{"UserName": member + id, member: []string{id}})
			})
			deleted := ws.Do(http.MethodDelete, collection+"/"+id, Values{"RowVersion": "1"})
			if join := joined(); deleted.Status == 200 {
				join.Fails(422, "principals.invalid@"+member)
			} else {
				join.OK()
				deleted.Fails(409, "principals.inUse")
			}
		}
	}
}

func TestLostAccessBindsTheNextRequestOnAnotherHost(t *testing.T) {
	t.Parallel()
	ws := New(t)
	other := ws.Another()
	addRole(ws.Client, "staff", principals.ManageUsers).OK()
	ann := ws.User("ann", "staff").At(other.URL)
	addGroup(ws.Client, "team", "ann")
	read := func() *Answer { return ann.Get("admin/users") }
	write := func() *Answer { return ann.Do(http.MethodPatch, "admin/groups/team", Values{"RowVersion": "1"}) }
	link := func(path string) func(bool) *Answer {
		return func(held bool) *Answer {
			return ws.Do(map[bool]string{true: http.MethodPut, false: http.MethodDelete}[held], path, nil)
		}
	}
	role := func(held bool) *Answer {
		return patch(ws.Client, "ann", Values{"RoleIds": map[bool][]string{true: {"staff"}, false: {}}[held]})
	}
	permission := link("admin/roles/staff/permissions/" + principals.ManageUsers)
	for range 5 {
		for _, c := range []struct {
			hold    func(bool) *Answer
			request func() *Answer
			refusal string
		}{
			{role, read, "security.forbidden"}, {role, write, "security.forbidden"},
			{permission, read, "security.forbidden"}, {permission, write, "security.forbidden"},
			{link("admin/groups/team/members/ann"), write, "principals.beyondOwnAccess"},
		} {
			c.request().OK()
			c.hold(false).OK()
			c.request().Fails(403, c.refusal)
			c.hold(true).OK()
		}
	}
	write().OK()
	patch(ws.Client, "ann", Values{"Blocked": true}).OK()
	write().Fails(401, "auth.invalidToken")
}
