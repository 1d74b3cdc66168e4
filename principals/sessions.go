package principals

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// SessionLifetime is how long a token lasts.
const SessionLifetime = 14 * 24 * time.Hour

const maxLoginBody = 1 << 20

// The errors of signing in.
var (
	ErrBadLogin = fault.Unauthenticated("auth.invalidCredentials", "The user name or the password is wrong.")
	ErrBadToken = fault.Unauthenticated("auth.invalidToken", "The token is unknown, expired or revoked. Sign in again.")
)

func (m *Module) sessionOperations() []*op.Operation {
	return []*op.Operation{
		// Not journalled: the journal must never hold a credential.
		op.Read(op.Spec{
			Name: "auth.login", Method: http.MethodPost, Path: "auth/login", Access: op.Anyone, MaxBody: maxLoginBody,
			Summary: "Sign in", Errors: []*fault.Code{ErrBadLogin},
		}, m.login),
		op.Read(op.Spec{
			Name: "auth.me", Method: http.MethodGet, Path: "auth/me", Access: op.SignedIn, Summary: "Get the signed-in user",
		}, func(ctx context.Context, call *op.Call, _ wire.None) (principalwire.User, error) {
			return readUser(ctx, m.pool, call.Caller.ID)
		}),
		op.Transactional(op.Spec{
			Name: "auth.logout", Method: http.MethodPost, Path: "auth/logout", Access: op.SignedIn, Summary: "End this session",
		}, func(_ context.Context, call *op.Call, tx *txn.Tx, _ wire.None) (wire.None, error) {
			tx.Batch.Queue(`DELETE FROM purlin.sessions WHERE token_hash = $1`, call.Caller.Session)
			config.Revoke(tx.Batch, call.Caller.ID)
			return wire.None{}, nil
		}),
	}
}

func (m *Module) login(ctx context.Context, call *op.Call, req principalwire.LoginRequest) (principalwire.Session, error) {
	session := principalwire.Session{AccessToken: "purlin_" + rand.Text(), ExpiresAt: call.Now.Add(SessionLifetime)}
	if !value.IsStorable(req.UserNameOrEmail) || len(req.UserNameOrEmail) > 4*MaxPasswordLength || len(req.Password) > 4*MaxPasswordLength {
		return session, ErrBadLogin
	}
	stored := noPassword
	err := m.pool.QueryRow(ctx, `
		SELECT id, password_hash FROM purlin.users
		WHERE id = (SELECT user_id FROM purlin.logins WHERE login = $1) AND password_hash IS NOT NULL`,
		fold(req.UserNameOrEmail)).Scan(&session.UserID, &stored)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return session, err
	}
	if matches, err := m.passwordMatches(ctx, req.Password, stored); err != nil {
		return session, err
	} else if !matches {
		return session, ErrBadLogin
	}
	// The user may have been blocked, or given a new password, while the hash was computed.
	made, err := m.pool.Exec(ctx, `
		INSERT INTO purlin.sessions (token_hash, user_id, expires_at)
		SELECT $1, id, $2 FROM purlin.users WHERE id = $3 AND password_hash = $4 AND NOT blocked FOR SHARE`,
		hashToken(session.AccessToken), session.ExpiresAt, session.UserID, stored)
	if err == nil && made.RowsAffected() == 0 {
		err = ErrBadLogin
	}
	return session, err
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Credential returns the credential of a bearer token.
func (m *Module) Credential(token string) op.Credential {
	hash := hashToken(token)
	return func(ctx context.Context) (*op.Caller, error) {
		s := m.callers.get(hash)
		if s == nil {
			var err error
			if s, err = m.loadSession(ctx, hash); err != nil {
				return nil, err
			}
		}
		if !m.clock().Before(s.expiresAt) {
			return nil, ErrBadToken
		}
		return &s.caller, nil
	}
}

func (m *Module) loadSession(ctx context.Context, hash string) (*session, error) {
	s := &session{caller: op.Caller{Session: hash}}
	var asOf int64
	err := m.pool.QueryRow(ctx, `
		SELECT user_id, expires_at, ARRAY(SELECT role_id FROM purlin.user_roles r WHERE r.user_id = s.user_id),
		       (SELECT last_revocation FROM purlin.state)
		FROM purlin.sessions s WHERE token_hash = $1`, hash).Scan(&s.caller.ID, &s.expiresAt, &s.caller.Roles, &asOf)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrBadToken
	} else if err != nil {
		return nil, err
	}
	m.config.Remember(asOf, func() { s = m.callers.put(s) })
	return s, nil
}

// Sweep removes expired sessions.
func (m *Module) Sweep(ctx context.Context) error {
	_, err := m.pool.Exec(ctx, `DELETE FROM purlin.sessions WHERE expires_at < $1`, m.clock())
	return err
}
