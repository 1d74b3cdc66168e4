package principals

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// maxSignInBody keeps small the requests that anyone can make wait.
const maxSignInBody = 16 << 10

// The errors of a password that is not the user's.
var (
	ErrBadLogin      = fault.Unauthenticated("auth.invalidCredentials", "The user name or the password is wrong.")
	ErrWrongPassword = fault.Refused("auth.wrongPassword", "That is not your current password.")
)

func (m *Module) signInOperations() []*op.Operation {
	return []*op.Operation{
		// Not journalled: the journal must never hold a credential.
		op.Read(op.Spec{
			Name: "auth.login", Method: http.MethodPost, Path: "auth/login", Access: op.Anyone, MaxBody: maxSignInBody,
			Summary: "Sign in", Errors: []*fault.Code{ErrBadLogin, ErrThrottled, ErrBusy},
		}, m.login),
		op.Read(op.Spec{
			Name: "auth.me", Method: http.MethodGet, Path: "auth/me", Access: op.SignedIn, Summary: "Get the signed-in user",
		}, func(ctx context.Context, call *op.Call, _ wire.None) (me principalwire.Me, err error) {
			me.Permissions = slices.DeleteFunc(slices.Sorted(maps.Keys(m.catalog(call.Config))), func(key string) bool {
				return !Permits(call.Config, call.Caller, key)
			})
			me.User, err = ReadUser(ctx, m.pool, call.Caller.ID)
			return me, err
		}),
		op.Transactional(op.Spec{
			Name: "auth.logout", Method: http.MethodPost, Path: "auth/logout", Access: op.SignedIn, Summary: "End this session, or give up this API key",
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			kind := sessions
			user, err := ReadUser(ctx, tx.DB(), call.Caller.ID)
			if err != nil {
				return none, err
			} else if user.Kind == apiKeys.holder {
				kind = apiKeys
			}
			_, err = kind.revoke(ctx, call, tx, user.ID, "id = $2", call.Caller.Token)
			return none, err
		}),
		op.Prepared(op.Spec{
			Name: "auth.changePassword", Method: http.MethodPost, Path: "auth/password", Access: op.SignedIn, MaxBody: maxSignInBody,
			Summary: "Change your password, and end your other sessions", Errors: []*fault.Code{ErrWrongPassword, ErrInvalid, ErrThrottled, ErrBusy},
		}, m.changePassword),
	}
}

// login does the same work, and gives the same answers, whether or not the account exists.
func (m *Module) login(ctx context.Context, call *op.Call, req principalwire.LoginRequest) (session principalwire.Session, _ error) {
	if !value.IsStorable(req.UserNameOrEmail) {
		return session, ErrBadLogin
	}
	login, userID, stored := value.Fold(req.UserNameOrEmail), "", m.noPassword()
	err := m.hashing.do(ctx, sourceOf(call), func() error {
		err := m.pool.QueryRow(ctx, `
			SELECT id, password_hash FROM purlin.users
			WHERE id = (SELECT user_id FROM purlin.logins WHERE login = $1) AND password_hash IS NOT NULL AND NOT blocked`, login).Scan(&userID, &stored)
		if err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		g := guess{account: "login " + login, source: sourceOf(call)}
		if device, _, _ := strings.Cut(req.DeviceToken, "."); hmac.Equal([]byte(req.DeviceToken), []byte(m.deviceToken(device, login, stored))) {
			g = guess{account: g.account, source: "device " + device, known: true}
		}
		return m.try(ctx, g, req.Password, stored, ErrBadLogin)
	})
	if err != nil {
		return session, err
	}
	err = m.write(ctx, func(tx *txn.Tx) error {
		// The user may have been blocked, or given a new password, while the hash was computed.
		held, err := tx.DB().Exec(ctx, `SELECT FROM purlin.users WHERE id = $1 AND password_hash = $2 AND NOT blocked FOR SHARE`, userID, stored)
		if err != nil || held.RowsAffected() == 0 {
			return cmp.Or[error](err, ErrBadLogin)
		}
		session, err = m.beginSession(ctx, call, tx, userID)
		return err
	})
	session.DeviceToken = m.deviceToken(rand.Text(), login, stored)
	return session, err
}

// deviceToken shows that a device once knew the present password.
func (m *Module) deviceToken(device, login, passwordHash string) string {
	return device + "." + m.dispatcher.Hasher.Sum(nil, "device", device, login, passwordHash).String()
}

// beginSession signs in a user whose row is locked. They become the call's caller.
func (m *Module) beginSession(ctx context.Context, call *op.Call, tx *txn.Tx, userID string) (session principalwire.Session, err error) {
	call.Caller = &op.Caller{ID: userID}
	_, err = sessions.revoke(ctx, call, tx, userID, "id <= (SELECT id FROM purlin.tokens WHERE user_id = $1 ORDER BY id DESC OFFSET $2 LIMIT 1)", MaxSessions-1)
	if err != nil {
		return session, err
	}
	agent := fmt.Sprintf("%.*s", MaxNameLength, strings.ToValidUTF8(call.Header.Get("User-Agent"), "?"))
	session.UserID, session.ExpiresAt = userID, call.Now.Add(m.sessionLifetime)
	session.AccessToken, err = sessions.issue(call, tx, userID, &principalwire.Token{Name: agent, ExpiresAt: session.ExpiresAt})
	return session, err
}

func (m *Module) changePassword(ctx context.Context, call *op.Call, req principalwire.PasswordRequest) (op.Write[wire.None], error) {
	hash, err := m.hashPassword(ctx, call, "NewPassword", req.NewPassword)
	if err != nil {
		return nil, err
	}
	editSelf, _ := m.proveSelf(ctx, call, "CurrentPassword", req.CurrentPassword)
	return func(tx *txn.Tx) (none wire.None, _ error) {
		e, err := editSelf(tx)
		if err != nil {
			return none, err
		}
		e.setPassword(hash)
		_, err = e.save(ctx, "user.ChangePassword")
		return none, err
	}, nil
}

// proveSelf tests the caller's password, and returns the way to edit their user. That is what
// reports a failure, since a replay finds the old password wrong, and must succeed all the same.
func (m *Module) proveSelf(ctx context.Context, call *op.Call, member, password string) (_ op.Write[*userEdit], proved bool) {
	const query = `SELECT COALESCE(max(password_hash), $2) FROM purlin.users WHERE id = $1`
	stored, wrong := "", ErrWrongPassword.New().At(member)
	failure := m.hashing.do(ctx, sourceOf(call), func() error {
		if err := m.pool.QueryRow(ctx, query, call.Caller.ID, m.noPassword()).Scan(&stored); err != nil {
			return err
		}
		return m.try(ctx, guess{account: "user " + call.Caller.ID, source: tokenSubject(call.Caller.Token), known: true}, password, stored, wrong)
	})
	return func(tx *txn.Tx) (*userEdit, error) {
		if failure != nil {
			return nil, failure
		}
		e, err := editUser(ctx, call, tx, call.Caller.ID)
		if err != nil {
			return nil, err
		}
		var current string
		if err := tx.DB().QueryRow(ctx, query, e.ID, m.noPassword()).Scan(&current); err != nil || current != stored {
			return nil, cmp.Or[error](err, wrong)
		}
		e.keptSession = call.Caller.Token
		return e, nil
	}, failure == nil
}
