package principals

import (
	"context"
	"crypto/sha512"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// ErrNoService reports an endpoint or a webhook whose user cannot act.
var ErrNoService = fault.Forbidden("users.serviceUnavailable", "The service user does not exist, is blocked, or is a person.")

// ServiceUser returns the credential of a service user. It is remembered and revoked as a token's is.
func (m *Module) ServiceUser(id string) op.Credential {
	hash := sha512.Sum512_256([]byte(id)) // Another function than that of tokens, so that no token leads to it.
	return func(ctx context.Context) (*op.Caller, error) {
		if b := m.callers.get(hash); b != nil {
			return &b.caller, nil
		}
		b := &bearer{hash: hash}
		var asOf int64
		err := m.pool.QueryRow(ctx, `
			SELECT u.id, `+rolesOfUser+`, `+groupsOfUser+`, (SELECT last_revocation FROM purlin.state)
			FROM purlin.users u WHERE u.id = $1 AND kind = $2 AND NOT blocked AND deleted_at IS NULL`, id, principalwire.Service,
		).Scan(&b.caller.ID, &b.caller.Roles, &b.caller.Groups, &asOf)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil, ErrNoService.Msgf("The service user %s does not exist, is blocked, or is a person.", fault.Quote(id))
		} else if err != nil {
			return nil, err
		}
		m.dispatcher.Runner.Config.Remember(asOf, func() { b = m.callers.put(b) })
		return &b.caller, nil
	}
}
