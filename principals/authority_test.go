package principals_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

const beyondOwn = "principals.beyondOwnAccess"

func TestOnlyOwnersTouchOwners(t *testing.T) {
	t.Parallel()
	ws := New(t)
	admin := ws.User("boss", "admin")
	addGroup(admin, "team")
	ws.Post("admin/users", Values{"Id": "robot", "Kind": "Service", "UserName": "robot", "RoleIds": []string{"owner"}}).OK()
	patch(admin, "boss", Values{"RoleIds": []string{"owner"}}).Fails(403, beyondOwn)
	admin.Post("admin/users", Values{"UserName": "x", "RoleIds": []string{"owner"}}).Fails(403, beyondOwn)
	for _, change := range []Values{{"Password": "taken over"}, {"Blocked": true}, {"RoleIds": []string{}}, {"UserName": "x"}} {
		patch(admin, "owner", change).Fails(403, beyondOwn)
	}
	remove(admin, "admin/users/owner").Fails(403, beyondOwn)
	admin.Do(http.MethodPut, "admin/groups/team/members/owner", nil).Fails(403, beyondOwn)
	admin.Post("admin/users/robot/api-keys", Values{"Name": "mine"}).Fails(403, beyondOwn)
	admin.User("deputy", "admin", "configurator")
}

func TestLastOwnerWhoCanSignInStays(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for name, unable := range map[string]Values{"robot": {"Kind": "Service"}, "passwordless": {}, "blocked": {"Password": Password, "Blocked": true}} {
		unable["Id"], unable["UserName"], unable["RoleIds"] = name, name, []string{"owner"}
		ws.Post("admin/users", unable).OK()
	}
	patch(ws.Client, "owner", Values{"Blocked": true}).Fails(409, "users.lastOwner")
	patch(ws.Client, "owner", Values{"RoleIds": []string{"admin"}}).Fails(409, "users.lastOwner")
	remove(ws.Client, "admin/users/owner").Fails(409, "users.lastOwner")
	patch(ws.Client, "blocked", Values{"Blocked": false}).OK()
	remove(ws.Client, "admin/users/owner").OK()
}

func TestTwoOwnersCannotBothStepDown(t *testing.T) {
	t.Parallel()
	ws := New(t)
	other := ws.Another()
	ids, owners := []string{"owner", "second"}, []*Client{ws.Client, ws.User("second", "owner").At(other.URL)}
	for round := range 20 {
		versions := []string{userOf(ws.Get("admin/users/owner")).RowVersion, userOf(ws.Get("admin/users/second")).RowVersion}
		answers := Together(2, func(i int) *Answer {
			target := (i + round) % 2 // In turn, each demotes themselves and the other.
			return owners[i].Do(http.MethodPatch, "admin/users/"+ids[target], Values{"RowVersion": versions[target], "RoleIds": []string{"admin"}})
		})
		statuses, left := Statuses(answers), listedUsers(ws.Client, "RoleId=owner")
		if statuses[200] != 1 || statuses[403]+statuses[409] != 1 || len(left) != 1 {
			t.Fatalf("round %d: the answers were %v, and the owners are %v", round, statuses, left)
		}
		kept := map[string]int{"owner": 0, "second": 1}[left[0]]
		patch(owners[kept], ids[1-kept], Values{"RoleIds": []string{"owner"}}).OK()
	}
	Equal(t, 0, Deadlocks(t, ws, other))
}

func TestUserManagerGivesOnlyWhatTheyHold(t *testing.T) {
	t.Parallel()
	ws := New(t)
	addRole(ws.Client, "hr", principals.ManageUsers).OK()
	addRole(ws.Client, "audit", principals.ViewUsers).OK()
	hr, viewer := ws.User("hr", "hr"), ws.User("viewer", "audit")
	addGroup(ws.Client, "own", "hr")
	addGroup(ws.Client, "board")
	hr.Post("admin/users", Values{"Id": "ann", "UserName": "ann", "RoleIds": []string{"hr"}, "GroupIds": []string{"own"}}).OK()

	for _, more := range []Values{
		{"RoleIds": []string{"hr", "audit"}}, {"RoleIds": []string{"admin"}}, {"RoleIds": []string{"configurator"}}, {"GroupIds": []string{"board"}},
	} {
		patch(hr, "hr", more).Fails(403, beyondOwn)
		patch(hr, "ann", more).Fails(403, beyondOwn)
		delete(more, "RowVersion")
		more["UserName"] = "new"
		hr.Post("admin/users", more).Fails(403, beyondOwn)
	}
	hr.Do(http.MethodPut, "admin/groups/board/members/hr", nil).Fails(403, beyondOwn)
	remove(hr, "admin/groups/board").Fails(403, beyondOwn)
	patch(hr, "viewer", Values{"RoleIds": []string{}}).Fails(403, beyondOwn)
	patch(hr, "viewer", Values{"Blocked": true}).Fails(403, beyondOwn)
	remove(hr, "admin/users/viewer").Fails(403, beyondOwn)
	patch(hr, "ann", Values{"Password": "taken over"}).Fails(403, beyondOwn+"@Password")
	addRole(hr, "mine").Fails(403, "security.forbidden")
	hr.Get("admin/audit").Fails(403, "security.forbidden")
	remove(hr, "admin/users/ann").OK()

	for _, path := range []string{"admin/users", "admin/groups", "admin/roles", "admin/permissions"} {
		viewer.Get(path).OK()
	}
	patch(viewer, "viewer", Values{"DisplayName": "Me"}).Fails(403, "security.forbidden")
}

func TestRoleManagerGrantsOnlyWhatTheyHold(t *testing.T) {
	t.Parallel()
	ws := New(t)
	addRole(ws.Client, "roles", principals.ManageRoles, principals.ViewUsers).OK()
	addRole(ws.Client, "hr", principals.ManageUsers).OK()
	manager := ws.User("manager", "roles")
	const refusal = beyondOwn + "@Permissions"
	addRole(manager, "audit", principals.ViewUsers).OK()
	addRole(manager, "more", principals.ManageUsers).Fails(403, refusal)
	for _, role := range []string{"roles", "everyone"} {
		manager.Do(http.MethodPut, "admin/roles/"+role+"/permissions/"+principals.ManageUsers, nil).Fails(403, refusal)
		manager.Do(http.MethodPut, "admin/roles/"+role+"/permissions", Values{"RowVersion": "1", "Permissions": []string{principals.ManageUsers}}).Fails(403, refusal)
	}
	manager.Do(http.MethodDelete, "admin/roles/hr/permissions/"+principals.ManageUsers, nil).Fails(403, refusal)
	remove(manager, "admin/roles/hr").Fails(403, refusal)
	manager.Do(http.MethodPut, "admin/roles/hr/permissions/"+principals.ViewUsers, nil).OK()
	patch(manager, "manager", Values{"RoleIds": []string{"hr"}}).Fails(403, "security.forbidden")
	remove(manager, "admin/roles/audit").OK()
}

func TestConfiguratorGrantsNoHostPermissionThroughFiles(t *testing.T) {
	t.Parallel()
	ws := New(t)
	const hr = "{Id: hr, Name: HR, Permissions: [purlin.users.manage]}"
	applyRoles(ws.Client, hr).OK()
	configurator := ws.User("dev", "configurator")
	for _, role := range []string{"configurator", "everyone", "fresh, Name: Fresh"} {
		applyRoles(configurator, fmt.Sprintf("%s, {Id: %s, Permissions: [purlin.roles.manage]}", hr, role)).Fails(403, beyondOwn+"@[1].Permissions").Says("roles.yaml:1")
	}
	applyRoles(configurator, "{Id: hr, Name: HR}").Fails(403, beyondOwn+"@[0].Permissions")
	applyRoles(configurator, "").Fails(403, beyondOwn+"@Permissions")
	applyRoles(configurator, hr+", {Id: agent, Name: Agent, Permissions: [helpdesk.close]}").OK()
	addRole(configurator, "mine").Fails(403, "security.forbidden")
}

func TestFunctionsLookAfterPrincipals(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "testdata/staff", nil)).OK()
	ann := ws.User("ann")
	sync := func(c *Client, asSystem bool, id string, roles ...string) *Answer {
		return c.Post("commands/sync", Values{"ID": id, "Roles": roles, "AsSystem": asSystem})
	}
	origin := func(id string) []string {
		entry := Data[wire.Page[wire.LogEntry]](ws.Get("admin/audit?Kind=user&Context=" + id)).Items[0]
		return []string{entry.Kind, entry.ActorID, entry.OnBehalfOfID, string(entry.Source), entry.Function}
	}

	// As the caller, or as the system.
	sync(ann, false, "hr|1").Fails(403, "security.forbidden")
	Equal(t, []string{"admin", "everyone"}, userOf(sync(ann.Key("k"), true, "hr|1", "admin")).RoleIDs)
	Equal(t, []string{"user.Create", "system", "ann", "Function", "sync"}, origin("hr|1"))
	Equal(t, []string{"everyone"}, userOf(sync(ws.Client, false, "hr|1")).RoleIDs)
	Equal(t, []string{"user.Update", "owner", "", "Function", "sync"}, origin("hr|1"))

	// Never as an owner.
	for _, asSystem := range []bool{true, false} {
		sync(ws.Client, asSystem, "ann", "owner").Fails(403, beyondOwn).Says("A function cannot")
		sync(ws.Client, asSystem, "fresh", "owner").Fails(403, beyondOwn)
		sync(ws.Client, asSystem, "owner").Fails(403, beyondOwn)
	}
	sync(ws.Client, true, "system").Fails(422, "principals.invalid@Id")

	// The catalog follows the build.
	published := func() map[string][]string {
		functions := map[string][]string{}
		for _, p := range Data[wire.Page[principalwire.Permission]](ws.Get("admin/permissions")).Items {
			if len(p.Operations) == 0 {
				functions[p.Key] = p.Functions
			}
		}
		return functions
	}
	Equal(t, map[string][]string{"staff.enrol": {"enrol"}, "staff.read": {"report", "roster"}}, published())
	ann.Post("commands/enrol", Values{"ID": "a+b"}).Fails(403, "security.forbidden")
	ws.Do(http.MethodPut, "admin/roles/everyone/permissions/staff.enrol", nil).OK()
	Equal(t, "ann", Data[[]principalwire.User](ann.Key("l").Post("commands/enrol", Values{"ID": "a+b"}))[0].ID)
	Equal(t, []string{"staff.enrol"}, Data[principalwire.Me](ann.Get("auth/me")).Permissions)

	ws.Apply(map[string]string{"main.go": "package main\nimport \"github.com/purlin/purlin/sdk\"\nfunc main() { sdk.Serve() }"}).OK()
	Equal(t, map[string][]string{}, published())
	ws.Do(http.MethodPut, "admin/roles/a+b/permissions/staff.enrol", nil).Fails(422, "roles.permissions.unknown@Permissions")
	Equal(t, []string{principals.ViewUsers, "staff.read"}, roleOf(ws.Do(http.MethodPut, "admin/roles/a+b/permissions/"+principals.ViewUsers, nil)).Permissions)
	Equal(t, []string{principals.ViewUsers}, roleOf(ws.Do(http.MethodDelete, "admin/roles/a+b/permissions/staff.read", nil)).Permissions)
}

func TestUserManagerUnblocksOnlyWithinTheirGroups(t *testing.T) {
	t.Parallel()
	ws := New(t)
	addRole(ws.Client, "hr", principals.ManageUsers).OK()
	hr := ws.User("hr", "hr")
	ws.User("peer")
	ws.User("director")
	addGroup(ws.Client, "own", "hr", "peer", "director")
	addGroup(ws.Client, "board", "director")
	for _, id := range []string{"peer", "director"} {
		patch(hr, id, Values{"Blocked": true}).OK()
	}
	patch(hr, "peer", Values{"Blocked": false}).OK()
	patch(hr, "director", Values{"Blocked": false}).Fails(403, beyondOwn).Says("board")
	patch(hr, "director", Values{"Blocked": false, "GroupIds": []string{"own"}}).Fails(403, beyondOwn)
	patch(ws.Client, "director", Values{"Blocked": false}).OK()
}

func TestUserManagerCannotSignInUnderAnIDThatIsTrustedAlready(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: slip, Fields: [{Key: staff, Type: String}], Access: [{Role: everyone, Allow: [View], Where: record.staff == user.Id}]}`)
	ws.Create("slip", Values{"staff": "e17"})
	addRole(ws.Client, "hr", principals.ManageUsers).OK()
	hr := ws.User("hr", "hr")
	hr.Post("admin/users", Values{"Id": "e17", "UserName": "mine", "Password": Password}).Fails(403, beyondOwn+"@Id")
	hr.Post("admin/users", Values{"UserName": "mine", "Password": Password}).OK()
	hr.Post("admin/users", Values{"Id": "e17", "UserName": "theirs"}).OK()
	patch(hr, "e17", Values{"Password": Password}).Fails(403, beyondOwn+"@Password")
	Equal(t, 0, ws.SignIn("mine", Password).Count("slip"))
}
