// Command staff is a workspace whose functions look after principals.
package main

import (
	"context"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

func main() {
	sdk.Serve(
		sdk.Command("sync", sync, sdk.AnyAuthenticatedUser()),
		sdk.Command("enrol", enrol, sdk.Permission("staff.enrol")),
		sdk.Command("report", nothing, sdk.Permission("staff.read")),
		sdk.Command("roster", nothing, sdk.Permission("staff.read")),
	)
}

func nothing(context.Context, struct{}) (bool, error) { return true, nil }

type person struct {
	ID       string
	Roles    []string
	AsSystem bool `json:",omitzero"`
}

func sync(ctx context.Context, p person) (principalwire.User, error) {
	if p.AsSystem {
		ctx = sdk.AsSystem(ctx)
	}
	user, err := sdk.Users.Get(ctx, p.ID)
	if sdk.HasCode(err, "users.notFound") {
		return sdk.Users.Create(ctx, principalwire.CreateUserRequest{ID: p.ID, UserName: p.ID, RoleIDs: p.Roles})
	} else if err != nil {
		return user, err
	}
	return sdk.Users.Update(ctx, p.ID, principalwire.UpdateUserRequest{RowVersion: user.RowVersion, RoleIDs: &p.Roles})
}

// enrol makes a role and a group with one id, and returns the members that the group then has.
func enrol(ctx context.Context, team struct{ ID string }) ([]principalwire.User, error) {
	caller, ctx := sdk.Caller(ctx), sdk.AsSystem(ctx)
	if _, err := sdk.Roles.Create(ctx, principalwire.Role{ID: team.ID, Name: "Team"}); err != nil {
		return nil, err
	} else if _, err := sdk.Roles.Grant(ctx, team.ID, "staff.read"); err != nil {
		return nil, err
	} else if _, err := sdk.Groups.Create(ctx, principalwire.Group{ID: team.ID, Name: "Team"}); err != nil {
		return nil, err
	} else if _, err := sdk.Groups.AddMember(ctx, team.ID, caller.ID); err != nil {
		return nil, err
	}
	members, err := sdk.Users.List(ctx, principalwire.UsersRequest{GroupID: team.ID})
	return members.Items, err
}
