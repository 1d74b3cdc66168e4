package principals

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// MaxMemberships is how many roles, and how many groups, one user may have.
const MaxMemberships = 1000

// The errors of changing a user.
var (
	ErrLastOwner = fault.Conflict("users.lastOwner", "This would leave no owner who can sign in.")
	ErrDeleted   = fault.Conflict("users.deleted", "The user is deleted.")
)

// userEdit is a change to one user, whose row is locked. Every such change ends in its save.
type userEdit struct {
	principalwire.User
	old principalwire.User
	// hash is that of a new password.
	hash string
	// keptSession outlives a change of the way that the user signs in.
	keptSession uuid.UUID
	problems    fault.List
	call        *op.Call
	tx          *txn.Tx
}

func beginUser(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.CreateUserRequest) (*userEdit, error) {
	id, problem := chooseID(req.ID)
	if problem != nil {
		return nil, problem
	}
	if req.Kind = cmp.Or(req.Kind, principalwire.Person); !slices.Contains(req.Kind.Enum(), req.Kind) {
		return nil, ErrInvalid.Msgf("Kind must be one of %s.", fault.Choices(req.Kind.Enum())).At("Kind")
	}
	made, err := tx.DB().Exec(ctx, `INSERT INTO purlin.users (id, kind, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, id, req.Kind, call.Now)
	if err != nil {
		return nil, err
	} else if made.RowsAffected() == 0 {
		return nil, ErrDuplicate.Msgf("Another user has, or once had, this id.").At("Id")
	}
	e := &userEdit{ID: id, Kind: req.Kind, CreatedAt: call.Now, call: call, tx: tx}
	e.apply(principalwire.UpdateUserRequest{
		UserName: &req.UserName, DisplayName: &req.DisplayName, Email: &req.Email, RoleIDs: &req.RoleIDs, GroupIDs: &req.GroupIDs,
		Blocked: &req.Blocked, ExtendedData: req.ExtendedData,
	})
	return e, nil
}

func editUser(ctx context.Context, call *op.Call, tx *txn.Tx, id string) (*userEdit, error) {
	if _, err := tx.DB().Exec(ctx, `SELECT FROM purlin.users WHERE id = $1 FOR NO KEY UPDATE`, id); err != nil {
		return nil, err
	}
	user, err := ReadUser(ctx, tx.DB(), id)
	if err == nil && user.DeletedAt != nil {
		err = ErrDeleted
	}
	return &userEdit{User: user, old: user, call: call, tx: tx}, err
}

// editNamedUser edits the user in the call's path, who must have the version.
func editNamedUser(ctx context.Context, call *op.Call, tx *txn.Tx, rowVersion string) (*userEdit, error) {
	e, err := editUser(ctx, call, tx, call.Param("id"))
	if err != nil {
		return nil, err
	} else if problem := op.CheckRowVersion(rowVersion, e.RowVersion); problem != nil {
		return nil, problem
	}
	return e, nil
}

// apply makes every change but that of the password.
func (e *userEdit) apply(change principalwire.UpdateUserRequest) {
	if change.UserName != nil {
		e.UserName = *change.UserName
		e.problems.Add(checkName("UserName", e.UserName))
	}
	if change.DisplayName != nil {
		if e.DisplayName = *change.DisplayName; e.DisplayName != "" {
			e.problems.Add(checkName("DisplayName", e.DisplayName))
		}
	}
	if change.Email != nil {
		if e.Email = change.Email; *e.Email == "" {
			e.Email = nil
		} else {
			e.problems.Add(checkEmail(*e.Email))
		}
	}
	if change.Blocked != nil {
		e.Blocked = *change.Blocked
	}
	if change.RoleIDs != nil {
		e.RoleIDs = with(*change.RoleIDs, principalwire.Everyone, true)
		e.problems.Add(RolesPart.In(e.call.Config).checkAll(e.RoleIDs))
	}
	if change.GroupIDs != nil {
		e.GroupIDs = asSet(*change.GroupIDs...)
	}
	if max(len(e.RoleIDs), len(e.GroupIDs)) > MaxMemberships {
		e.problems.Add(ErrInvalid.Msgf("A user has %d roles and %[1]d groups at most.", MaxMemberships))
	}
	e.problems.Add(replaceExtended(&e.ExtendedData, change.ExtendedData))
}

func checkEmail(address string) *fault.Error {
	if !strings.Contains(address, "@") {
		return ErrInvalid.Msgf("Email must be an address, with an @.").At("Email")
	}
	return checkName("Email", address)
}

// setPassword does nothing if hash is "".
func (e *userEdit) setPassword(hash string) {
	if hash != "" && e.Kind == principalwire.Service {
		e.problems.Add(ErrInvalid.Msgf("A service user has API keys, and no password.").At("Password"))
	}
	e.hash, e.HasPassword = hash, e.HasPassword || hash != ""
}

func isWorkingOwner(u *principalwire.User) bool {
	return slices.Contains(u.RoleIDs, principalwire.Owner) && !u.Blocked && (u.HasPassword || u.Identity != nil)
}

// save writes nothing if nothing has changed.
func (e *userEdit) save(ctx context.Context, kind string) (principalwire.User, error) {
	if err := e.problems.Err(); err != nil {
		return e.old, err
	} else if problem := mayChange(e.call, &e.old, &e.User); problem != nil {
		return e.old, problem
	} else if e.hash == "" && reflect.DeepEqual(e.User, e.old) {
		return e.old, nil
	}
	for _, step := range []func(context.Context) error{e.checkGroups, e.writeRow, e.claimLogins, e.keepAnOwner} {
		if err := step(ctx); err != nil {
			return e.old, err
		}
	}
	// A blocked service keeps its keys, which work again once it is unblocked.
	if e.hash != "" || e.DeletedAt != nil || e.Blocked && e.Kind == principalwire.Person || !reflect.DeepEqual(e.Identity, e.old.Identity) {
		e.tx.Batch.Queue(`DELETE FROM purlin.tokens WHERE user_id = $1 AND id IS DISTINCT FROM $2`, e.ID, e.keptSession)
	}
	if e.old.ID != "" {
		config.Revoke(e.tx.Batch, e.ID)
	}
	return e.User, e.call.Audit(e.tx, kind, e.ID, struct {
		principalwire.User
		PasswordSet bool
	}{e.User, e.hash != ""})
}

// checkGroups keeps the groups that the user joins from being deleted meanwhile.
func (e *userEdit) checkGroups(ctx context.Context) error {
	if slices.Equal(e.GroupIDs, e.old.GroupIDs) {
		return nil
	}
	rows, _ := e.tx.DB().Query(ctx, `SELECT id FROM purlin.groups WHERE id = ANY($1) AND deleted_at IS NULL ORDER BY id FOR SHARE`, e.GroupIDs)
	found, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if missing := differing(found, e.GroupIDs); err == nil && len(missing) > 0 {
		return ErrInvalid.Msgf("There is no group %s.", fault.Quote(missing[0])).At("GroupIds")
	}
	return err
}

func (e *userEdit) writeRow(ctx context.Context) error {
	identity := *cmp.Or(e.Identity, &principalwire.Identity{})
	err := e.tx.DB().QueryRow(ctx, `
		UPDATE purlin.users
		SET version = version + 1, user_name = $2, display_name = $3, email = $4, blocked = $5, extended_data = $6, deleted_at = $7,
		    issuer = NULLIF($8, ''), subject = NULLIF($9, ''), password_hash = CASE WHEN $10 THEN COALESCE(NULLIF($11, ''), password_hash) END
		WHERE id = $1 RETURNING version::text`,
		e.ID, e.UserName, e.DisplayName, e.Email, e.Blocked, e.ExtendedData, e.DeletedAt, identity.Issuer, identity.Subject, e.HasPassword, e.hash,
	).Scan(&e.RowVersion)
	if pg.Failure(err).ConstraintName == "identity_has_one_user" {
		return ErrDuplicate.Msgf("Another user is linked to this identity.").At("Subject")
	} else if err != nil {
		return err
	}
	e.tx.Batch.Queue(`DELETE FROM purlin.user_roles WHERE user_id = $1 AND role_id <> ALL($2)`, e.ID, e.RoleIDs)
	e.tx.Batch.Queue(`INSERT INTO purlin.user_roles SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING`, e.ID, e.RoleIDs)
	e.tx.Batch.Queue(`DELETE FROM purlin.user_groups WHERE user_id = $1 AND group_id <> ALL($2)`, e.ID, e.GroupIDs)
	e.tx.Batch.Queue(`INSERT INTO purlin.user_groups SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING`, e.ID, e.GroupIDs)
	e.tx.Batch.Queue(`DELETE FROM purlin.logins WHERE user_id = $1`, e.ID)
	return e.tx.Flush(ctx)
}

// claimLogins leaves a deleted user's name and address free for another.
func (e *userEdit) claimLogins(ctx context.Context) error {
	claim := func(member, login string) error {
		made, err := e.tx.DB().Exec(ctx, `INSERT INTO purlin.logins VALUES ($1, $2) ON CONFLICT DO NOTHING`, value.Fold(login), e.ID)
		if err == nil && made.RowsAffected() == 0 {
			return ErrDuplicate.Msgf("Another user signs in as %s.", fault.Quote(login)).At(member)
		}
		return err
	}
	if e.DeletedAt != nil {
		return nil
	}
	if err := claim("UserName", e.UserName); err != nil || e.Email == nil || value.Fold(*e.Email) == value.Fold(e.UserName) {
		return err
	}
	return claim("Email", *e.Email)
}

// keepAnOwner takes turns on the owner role, so that two changes cannot each remove the other owner.
func (e *userEdit) keepAnOwner(ctx context.Context) error {
	if !isWorkingOwner(&e.old) || isWorkingOwner(&e.User) {
		return nil
	}
	var remains bool
	e.tx.Batch.Queue(`SELECT FROM purlin.roles WHERE id = $1 FOR NO KEY UPDATE`, principalwire.Owner)
	e.tx.Batch.Queue(`
		SELECT EXISTS (
			SELECT FROM purlin.user_roles JOIN purlin.users ON id = user_id
			WHERE role_id = $1 AND NOT blocked AND (password_hash IS NOT NULL OR issuer IN (SELECT document->>'Issuer' FROM purlin.identity_providers)))`, principalwire.Owner,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&remains) })
	if err := e.tx.Flush(ctx); err != nil || remains {
		return err
	}
	return ErrLastOwner
}
