package principals

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// OwnerName is the id and user name of the user that the first start makes.
const OwnerName = "owner"

func (m *Module) systemCall() *op.Call {
	return &op.Call{Caller: op.System, Config: m.dispatcher.Runner.Config.Current(), Now: m.dispatcher.Clock()}
}

// EnsureOwner makes the first user if there is none. If it had to choose the password, it returns it.
func (m *Module) EnsureOwner(ctx context.Context, password string) (chosen string, err error) {
	var exists bool
	if err := m.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM purlin.users)`).Scan(&exists); err != nil || exists {
		return "", err
	}
	if password == "" {
		chosen = rand.Text()
	}
	create, err := m.createUser(ctx, m.systemCall(), principalwire.CreateUserRequest{
		ID: OwnerName, UserName: OwnerName, Password: cmp.Or(password, chosen), RoleIDs: []string{principalwire.Owner},
	})
	if err == nil {
		err = m.write(ctx, func(tx *txn.Tx) error { _, err := create(tx); return err })
	}
	if errors.Is(err, ErrDuplicate) { // Another host was first.
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("create the user %s: %w", OwnerName, err)
	}
	return chosen, nil
}

// ResetPassword lets a person in again, for an operator who can reach the database. It also
// unblocks them, unlinks their identity, ends their sessions and forgives all wrong passwords.
func (m *Module) ResetPassword(ctx context.Context, login, password string) error {
	call := m.systemCall()
	hash, err := m.hashPassword(ctx, call, "Password", password)
	if err != nil {
		return err
	}
	reset := func(tx *txn.Tx) error {
		rows, _ := tx.DB().Query(ctx, `SELECT user_id FROM purlin.logins WHERE login = $1`, value.Fold(login))
		id, err := one(rows, pgx.RowTo[string], ErrNoUser.Msgf("No user signs in as %s.", fault.Quote(login)))
		if err != nil {
			return err
		}
		e, err := editUser(ctx, call, tx, id)
		if err != nil {
			return err
		}
		e.Blocked, e.Identity = false, nil
		e.setPassword(hash)
		tx.Batch.Queue(`DELETE FROM purlin.sign_in_debts`)
		_, err = e.save(ctx, "user.ResetPassword")
		return err
	}
	return txn.Retry(ctx, false, func() error { return m.write(ctx, reset) })
}
