package principals_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
	"github.com/purlin/purlin/workspace"
)

func applyRoles(c *Client, roles string) *Answer {
	return c.Apply(map[string]string{"roles.yaml": "[" + roles + "]"})
}

func planRoles(c *Client, roles string) *Answer {
	return c.Post(workspace.PlanPath, Values{"Files": Values{"roles.yaml": "[" + roles + "]"}})
}

func TestBuiltInRolesAreProtected(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for _, id := range []string{"owner", "admin", "configurator", "everyone"} {
		path := "admin/roles/" + id
		addRole(ws.Client, id).Fails(409, "principals.duplicate@Id")
		addRole(ws.Client, strings.ToUpper(id)).Fails(422, "principals.invalid@Id")
		ws.Do(http.MethodPatch, path, Values{"RowVersion": "1", "Name": "Mine"}).Fails(409, "roles.protected@Name")
		applyRoles(ws.Client, "{Id: "+id+", Name: Mine}").Fails(409, "roles.protected@[0].Name")
		remove(ws.Client, path).Fails(409, "roles.protected")
		Equal(t, "2", roleOf(ws.Do(http.MethodPatch, path, Values{"RowVersion": "1", "ExtendedData": Values{"hr.id": "1"}})).RowVersion)
	}
}

func TestRoleInUseStays(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: duty, Fields: [{Key: role, Type: Role}]}`)
	for _, id := range []string{"held", "value"} {
		addRole(ws.Client, id).OK()
	}
	ws.Post("admin/users", Values{"Id": "ann", "UserName": "ann", "RoleIds": []string{"held"}}).OK()
	ws.Create("duty", Values{"role": "value"})
	remove(ws.Client, "admin/roles/held").Fails(409, "principals.inUse").Says("users hold it: 1")
	remove(ws.Client, "admin/roles/value").Fails(409, "principals.inUse")
	remove(ws.Client, "admin/users/ann").OK()
	remove(ws.Client, "admin/roles/held").OK()
	ws.Get("admin/roles/held").Fails(404, "roles.notFound")
}

func TestPermissionsAreReplacedByVersion(t *testing.T) {
	t.Parallel()
	ws := New(t)
	addRole(ws.Client, "staff").OK()
	const path, view, manage = "admin/roles/staff/permissions", principals.ViewUsers, principals.ManageUsers
	replace := func(version string, keys ...string) *Answer {
		return ws.Do(http.MethodPut, path, Values{"RowVersion": version, "Permissions": append([]string{}, keys...)})
	}
	role := roleOf(replace("1", view, manage, view))
	Equal(t, []any{"2", []string{manage, view}}, []any{role.RowVersion, role.Permissions})

	logged := logLength(ws)
	replace("1", view).Fails(409, "roles.permissions.staleRowVersion@RowVersion")
	replace("", view).Fails(400, "request.rowVersion.required@RowVersion")
	replace("2", view, "no.such").Fails(422, "roles.permissions.unknown@Permissions")
	ws.Do(http.MethodPut, path, Values{"RowVersion": "2"}).Fails(422, "principals.invalid@Permissions")
	for _, method := range []string{http.MethodPut, http.MethodDelete} {
		ws.Do(method, path+"/purlin.users.veiw", nil).Fails(422, "roles.permissions.unknown@Permissions")
		ws.Do(method, "admin/roles/none/permissions/"+view, nil).Fails(404, "roles.notFound")
	}
	for _, repeat := range []*Answer{
		replace("1", manage, view), replace("2", view, manage), ws.Do(http.MethodPut, path+"/"+view, nil),
		ws.Do(http.MethodDelete, path+"/"+principals.ManageRoles, nil), ws.Get("admin/roles/staff"),
	} {
		Equal(t, role, roleOf(repeat))
	}
	Equal(t, logged, logLength(ws))

	Equal(t, []string{}, roleOf(replace("2")).Permissions)
	replace("2", view).Fails(409, "roles.permissions.staleRowVersion@RowVersion") // An empty set has a version too.
}

func TestGrantsOnTwoHostsAllCountAndOneReplacementWins(t *testing.T) {
	t.Parallel()
	ws := New(t)
	hosts := []*Workspace{ws, ws.Another()}
	addRole(ws.Client, "staff").OK()
	keys := []string{principals.ManageRoles, principals.ManageUsers, principals.ViewUsers}
	Equal(t, map[int]int{200: 3}, Statuses(Together(3, func(i int) *Answer {
		return hosts[i%2].Do(http.MethodPut, "admin/roles/staff/permissions/"+keys[i], nil)
	})))
	role := roleOf(ws.Get("admin/roles/staff"))
	Equal(t, keys, role.Permissions)
	Equal(t, map[int]int{200: 1, 409: 2}, Statuses(Together(3, func(i int) *Answer {
		return hosts[i%2].Do(http.MethodPut, "admin/roles/staff/permissions", Values{"RowVersion": role.RowVersion, "Permissions": keys[i : i+1]})
	})))
}

func TestCatalogNamesTheOperationsOfAPermission(t *testing.T) {
	t.Parallel()
	catalog := Data[wire.Page[principalwire.Permission]](New(t).Get("admin/permissions")).Items
	i := slices.IndexFunc(catalog, func(p principalwire.Permission) bool { return p.Key == principals.ViewUsers })
	Equal(t, []bool{true, false}, []bool{slices.Contains(catalog[i].Operations, "users.list"), slices.Contains(catalog[i].Operations, "users.create")})
}

func TestRoleLimits(t *testing.T) {
	t.Parallel()
	ws := New(t)
	withPermissions := func(n int) string {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = fmt.Sprint("a.p", i)
		}
		return "{Id: many, Name: Many, Permissions: [" + strings.Join(keys, ", ") + "]}"
	}
	applyRoles(ws.Client, withPermissions(principals.MaxPermissions+1)).Fails(422, "principals.invalid@[0]")
	ws.DB.Run(fmt.Sprintf(`INSERT INTO purlin.roles (id, name) SELECT n, n FROM generate_series(7, %d) n`, principals.MaxRoles))
	applyRoles(ws.Client, withPermissions(principals.MaxPermissions)).OK()
	addRole(ws.Client, "last").OK()
	addRole(ws.Client, "more").Fails(422, "principals.invalid").Says("5000 roles")
}

func TestRolesFileRoundTrip(t *testing.T) {
	t.Parallel()
	ws, copied := New(t), New(t)
	for _, id := range []string{"007", "1e3", "true", "null", "a|b", "a:", "a@b+c"} {
		ws.Post("admin/roles", Values{"Id": id, "Name": id + ": #1", "Permissions": []string{principals.ViewUsers}, "ExtendedData": Values{"hr.id": "local"}}).OK()
	}
	ws.Do(http.MethodPut, "admin/roles/everyone/permissions/"+principals.ViewUsers, nil).OK()
	exported := func(w *Workspace) map[string]string {
		return Data[workspacewire.Files](w.Get(workspace.ExportPath)).Files
	}
	roles := func(w *Workspace) (all [][]any) {
		for _, role := range Data[wire.Page[principalwire.Role]](w.Get("admin/roles")).Items {
			all = append(all, []any{role.ID, role.Name, role.Permissions})
		}
		return all
	}
	files := exported(ws)
	copied.Apply(files).OK()
	Equal(t, roles(ws), roles(copied))
	for _, w := range []*Workspace{ws, copied} {
		Equal(t, []string{}, Data[workspacewire.Plan](w.Apply(files)).Changes)
	}
	Equal(t, principalwire.ExtendedData{}, roleOf(copied.Get("admin/roles/007")).ExtendedData)

	files["roles.yaml"] = strings.Replace(files["roles.yaml"], "007: #1", "Agent", 1)
	Equal(t, []string{"change role 007"}, Data[workspacewire.Plan](ws.Apply(files)).Changes)
	Equal(t, principalwire.ExtendedData{"hr.id": "local"}, roleOf(ws.Get("admin/roles/007")).ExtendedData)
}

func TestRoleThatLeavesTheFile(t *testing.T) {
	t.Parallel()
	ws := New(t)
	const everyone = "{Id: everyone, Permissions: [purlin.users.view]}"
	addRole(ws.Client, "local").OK()
	applyRoles(ws.Client, everyone+", {Id: clerk, Name: Clerk}").OK()
	patch(ws.Client, "owner", Values{"RoleIds": []string{"owner", "clerk"}}).OK()
	planRoles(ws.Client, "").Fails(409, "principals.inUse")
	applyRoles(ws.Client, "").Fails(409, "principals.inUse")

	patch(ws.Client, "owner", Values{"RoleIds": []string{"owner"}}).OK()
	applied := Data[workspacewire.Plan](applyRoles(ws.Client, ""))
	Equal(t, [][]string{{"delete role clerk", "change role everyone"}, {}}, [][]string{applied.Changes, applied.Notes})
	Equal(t, []string{}, roleOf(ws.Get("admin/roles/everyone")).Permissions)
	Equal(t, []string{}, Data[workspacewire.Plan](planRoles(ws.Client, "")).Changes)
	ws.Get("admin/roles/local").OK()

	applyRoles(ws.Client, everyone+", {Id: clerk, Name: Clerk}").OK() // No edit on the host stands in the way.
	ws.Do(http.MethodPut, "admin/roles/clerk/permissions/"+principals.ViewUsers, nil).OK()
	applyRoles(ws.Client, everyone).Fails(409, "workspace.editedOnHost")
}

func TestMistakesInTheRolesFile(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for roles, message := range map[string]string{
		"{Name: A}":                              "needs an Id",
		"{Id: a, Name: A}, {Id: a, Name: B}":     "listed twice",
		"{Id: a}":                                "Name must be",
		"{Id: system, Name: A}":                  "reserved",
		"{Id: a, Name: A, Permissions: [plain]}": "no permission key",
	} {
		applyRoles(ws.Client, roles).Says(message).Says("roles.yaml:1")
	}
	Equal(t, []string{"The role a holds no.such, which no operation or function asks for."},
		Data[workspacewire.Plan](planRoles(ws.Client, "{Id: a, Name: A, Permissions: [no.such]}")).Notes)
}

func TestRoleThatADefinitionNamesStays(t *testing.T) {
	t.Parallel()
	ws := New(t)
	const access = "{Key: filed, Access: [{Role: clerk, Allow: [View]}]}"
	ws.Apply(map[string]string{"roles.yaml": "[{Id: clerk, Name: Clerk}, {Id: agent, Name: Agent}]", "entities/filed.yaml": access}).OK()
	ws.Post("admin/entity-definitions", Values{"Key": "local", "Access": []Values{{"Role": "agent", "Allow": []string{"View"}}}}).OK()
	remove(ws.Client, "admin/roles/agent").Fails(409, "principals.inUse")
	ws.Apply(map[string]string{"roles.yaml": "[{Id: clerk, Name: Clerk}]", "entities/filed.yaml": access}).Says("agent")
	ws.Apply(map[string]string{"roles.yaml": "[{Id: agent, Name: Agent}]", "entities/filed.yaml": access}).Says("clerk")
	ws.Get("admin/roles/agent").OK()
	ws.Get("admin/roles/clerk").OK()

	ws.Apply(map[string]string{"roles.yaml": "[{Id: agent, Name: Agent}]", "entities/filed.yaml": "{Key: filed}"}).OK()
	ws.Get("admin/roles/clerk").Fails(404, "roles.notFound")
}
