package principals

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// OwnerName is the id and user name of the user that the first start makes.
const OwnerName = "owner"

// ErrLastOwner reports a change that would lock everyone out.
var ErrLastOwner = fault.Conflict("users.lastOwner", "The last owner cannot be blocked or lose the role.")

// fold gives the form in which two spellings of a name or address are the same.
func fold(login string) string {
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(strings.TrimSpace(login))))
}

// EnsureOwner makes the first user if there is none. If it had to choose the password, it returns it.
func (m *Module) EnsureOwner(ctx context.Context, runner *txn.Runner, password string) (chosen string, err error) {
	var exists bool
	if err := m.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM purlin.users)`).Scan(&exists); err != nil || exists {
		return "", err
	}
	if password == "" {
		chosen = rand.Text()
	}
	call := &op.Call{Caller: op.System, Config: m.config.Current(), Now: m.clock()}
	err = runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error {
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		_, err := m.createUser(ctx, call, tx, principalwire.CreateUserRequest{
			ID: OwnerName, UserName: OwnerName, Password: cmp.Or(password, chosen), RoleIDs: []string{principalwire.Owner},
		})
		return err
	})
	if errors.Is(err, ErrDuplicate) { // Another host was first.
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("create the user %s: %w", OwnerName, err)
	}
	return chosen, nil
}

func (m *Module) createUser(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.CreateUserRequest) (principalwire.User, error) {
	user := principalwire.User{ID: cmp.Or(req.ID, uuid.Must(uuid.NewV7()).String())}
	if problem := checkID(user.ID); problem != nil {
		return user, problem
	}
	if user.ID == principalwire.SystemID {
		return user, ErrInvalid.Msgf("The id %q is reserved.", user.ID).At("Id")
	}
	made, err := tx.DB().Exec(ctx, `
		INSERT INTO purlin.users (id, version, user_name, created_at) VALUES ($1, 0, '', $2) ON CONFLICT DO NOTHING`, user.ID, call.Now)
	if err != nil {
		return user, err
	}
	if made.RowsAffected() == 0 {
		return user, ErrDuplicate.Msgf("Another user has this id.").At("Id")
	}
	change := principalwire.UpdateUserRequest{UserName: &req.UserName, Email: &req.Email, RoleIDs: &req.RoleIDs}
	if req.Password != "" {
		change.Password = &req.Password
	}
	return m.saveUser(ctx, call, tx, "user.Create", user, change)
}

func (m *Module) updateUser(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.UpdateUserRequest) (principalwire.User, error) {
	// Changes of users take turns on the owner role, so that two cannot each remove the other owner.
	if _, err := tx.DB().Exec(ctx, `SELECT FROM purlin.roles WHERE id = $1 FOR NO KEY UPDATE`, principalwire.Owner); err != nil {
		return principalwire.User{}, err
	}
	user, err := readUser(ctx, tx.DB(), call.Param("id"))
	if err != nil {
		return user, err
	}
	if problem := op.CheckRowVersion(req.RowVersion, user.RowVersion); problem != nil {
		return user, problem
	}
	if user, err = m.saveUser(ctx, call, tx, "user.Update", user, req); err != nil {
		return user, err
	}
	if req.Password != nil || user.Blocked {
		tx.Batch.Queue(`DELETE FROM purlin.sessions WHERE user_id = $1`, user.ID)
	}
	config.Revoke(tx.Batch, user.ID)

	var ownerRemains bool
	err = tx.DB().QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM purlin.user_roles JOIN purlin.users ON id = user_id WHERE role_id = $1 AND NOT blocked)`,
		principalwire.Owner).Scan(&ownerRemains)
	if err == nil && !ownerRemains {
		err = ErrLastOwner
	}
	return user, err
}

// applyChange returns the user after a change, if the change is valid and the caller may make it.
func applyChange(call *op.Call, user principalwire.User, change principalwire.UpdateUserRequest) (principalwire.User, error) {
	var problems fault.List
	concernsOwner := slices.Contains(user.RoleIDs, principalwire.Owner)
	if change.UserName != nil {
		user.UserName = *change.UserName
		problems.Add(checkName("UserName", user.UserName))
	}
	if change.Email != nil {
		if user.Email = change.Email; *user.Email == "" {
			user.Email = nil
		} else if problems.Add(checkName("Email", *user.Email)); !strings.Contains(*user.Email, "@") {
			problems.Add(ErrInvalid.Msgf("Email must be an address, with an @.").At("Email"))
		}
	}
	if change.Password != nil {
		problems.Add(checkPassword(*change.Password))
	}
	if change.Blocked != nil {
		user.Blocked = *change.Blocked
	}
	if change.RoleIDs != nil {
		user.RoleIDs = slices.Compact(slices.Sorted(slices.Values(append(*change.RoleIDs, principalwire.Everyone))))
		for _, id := range user.RoleIDs {
			if !RolesPart.In(call.Config).Has(id) {
				problems.Add(ErrInvalid.Msgf("There is no role %s.", fault.Quote(id)).At("RoleIds"))
			}
		}
	}
	if (concernsOwner || slices.Contains(user.RoleIDs, principalwire.Owner)) && !call.Caller.Has(principalwire.Owner) {
		return user, op.ErrForbidden.Msgf("Only an owner may make or change an owner.")
	}
	return user, problems.Err()
}

func (m *Module) saveUser(ctx context.Context, call *op.Call, tx *txn.Tx, kind string, user principalwire.User, change principalwire.UpdateUserRequest) (principalwire.User, error) {
	user, err := applyChange(call, user, change)
	if err != nil {
		return user, err
	}
	var hash *string
	if change.Password != nil {
		hash = new(string)
		if *hash, err = m.hashPassword(ctx, *change.Password); err != nil {
			return user, err
		}
	}
	tx.Batch.Queue(`
		UPDATE purlin.users
		SET version = version + 1, user_name = $2, email = $3, blocked = $4, password_hash = COALESCE($5, password_hash)
		WHERE id = $1`, user.ID, user.UserName, user.Email, user.Blocked, hash)
	tx.Batch.Queue(`DELETE FROM purlin.user_roles WHERE user_id = $1`, user.ID)
	tx.Batch.Queue(`INSERT INTO purlin.user_roles SELECT $1, unnest($2::text[])`, user.ID, user.RoleIDs)
	tx.Batch.Queue(`DELETE FROM purlin.logins WHERE user_id = $1`, user.ID)
	if err := tx.Flush(ctx); err != nil {
		return user, err
	}
	if err := claimLogin(ctx, tx, user.ID, "UserName", user.UserName); err != nil {
		return user, err
	}
	if user.Email != nil && fold(*user.Email) != fold(user.UserName) {
		if err := claimLogin(ctx, tx, user.ID, "Email", *user.Email); err != nil {
			return user, err
		}
	}
	if user, err = readUser(ctx, tx.DB(), user.ID); err != nil {
		return user, err
	}
	return user, call.Audit(tx, kind, user.ID, struct {
		principalwire.User
		PasswordSet bool
	}{user, hash != nil})
}

func claimLogin(ctx context.Context, tx *txn.Tx, userID, member, login string) error {
	made, err := tx.DB().Exec(ctx, `INSERT INTO purlin.logins VALUES ($1, $2) ON CONFLICT DO NOTHING`, fold(login), userID)
	if err == nil && made.RowsAffected() == 0 {
		return ErrDuplicate.Msgf("Another user signs in as %s.", fault.Quote(login)).At(member)
	}
	return err
}
