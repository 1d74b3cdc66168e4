package principals

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// How long tokens last, unless the operator or the request says otherwise.
const (
	DefaultSessionLifetime = 14 * 24 * time.Hour
	DefaultKeyLifetime     = 365 * 24 * time.Hour
)

// How many tokens one user may have. A session beyond that ends the oldest.
const (
	MaxSessions = 1000
	MaxKeys     = 100
)

// ErrNoToken reports an id that no session or key of the user has.
var ErrNoToken = fault.NotFound("auth.token.notFound", "The user has no such session or key.")

// tokenKind is what sets sessions and API keys apart.
type tokenKind struct {
	// name starts the kinds of its audit entries, and prefix its tokens.
	name, prefix string
	holder       principalwire.UserKind
}

var (
	sessions = tokenKind{"session", "purlin_", principalwire.Person}
	apiKeys  = tokenKind{"apiKey", "purlin_key_", principalwire.Service}
)

func (m *Module) tokenOperations() []*op.Operation {
	own := func(call *op.Call) string { return call.Caller.ID }
	named := func(call *op.Call) string { return call.Param("id") }
	list := func(kind tokenKind, user func(*op.Call) string, spec op.Spec) *op.Operation {
		spec.Method, spec.Errors = http.MethodGet, []*fault.Code{ErrNoUser}
		return op.Read(spec, func(ctx context.Context, call *op.Call, _ wire.None) (wire.Page[principalwire.Token], error) {
			return kind.list(ctx, call, m.pool, user(call))
		})
	}
	revoke := func(kind tokenKind, user func(*op.Call) string, spec op.Spec) *op.Operation {
		spec.Method, spec.Errors = http.MethodDelete, []*fault.Code{ErrNoUser, ErrNoToken, ErrDeleted, ErrBeyondOwn}
		return op.Transactional(spec, func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			return none, kind.revokeNamed(ctx, call, tx, user(call))
		})
	}
	return []*op.Operation{
		list(sessions, own, op.Spec{Name: "auth.sessions", Path: "auth/sessions", Access: op.SignedIn, Summary: "List your sessions, newest first"}),
		revoke(sessions, own, op.Spec{Name: "auth.endSession", Path: "auth/sessions/{token}", Access: op.SignedIn, Summary: "End one of your sessions"}),
		list(sessions, named, op.Spec{Name: "sessions.list", Path: userPath + "/sessions", Access: userManagers, Summary: "List a user's sessions, newest first"}),
		revoke(sessions, named, op.Spec{Name: "sessions.endAll", Path: userPath + "/sessions", Access: userManagers, Summary: "End all of a user's sessions"}),
		revoke(sessions, named, op.Spec{Name: "sessions.end", Path: userPath + "/sessions/{token}", Access: userManagers, Summary: "End one of a user's sessions"}),
		list(apiKeys, named, op.Spec{Name: "apiKeys.list", Path: userPath + "/api-keys", Access: userManagers, Summary: "List a service user's API keys, newest first"}),
		revoke(apiKeys, named, op.Spec{Name: "apiKeys.revoke", Path: userPath + "/api-keys/{token}", Access: userManagers, Summary: "Revoke an API key"}),
		op.Transactional(op.Spec{
			Name: "apiKeys.issue", Method: http.MethodPost, Path: userPath + "/api-keys", Access: op.Administrators,
			Summary: "Issue an API key for a service user. It is shown only once", Errors: []*fault.Code{ErrNoUser, ErrDeleted, ErrInvalid, ErrBeyondOwn},
		}, issueKey),
	}
}

// issue stores a new token, of which the database holds only a hash, and returns its text.
func (k tokenKind) issue(call *op.Call, tx *txn.Tx, userID string, token *principalwire.Token) (string, error) {
	text := k.prefix + rand.Text()
	hash := sha256.Sum256([]byte(text))
	if token.ID, token.CreatedAt = uuid.Must(uuid.NewV7()), call.Now; call.Address != nil {
		token.Address = call.Address().String()
	}
	tx.Batch.Queue(`INSERT INTO purlin.tokens (id, hash, user_id, name, address, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		token.ID, hash[:], userID, token.Name, token.Address, token.CreatedAt, token.ExpiresAt)
	return text, call.Audit(tx, k.name+".Create", userID, token)
}

func (k tokenKind) list(ctx context.Context, call *op.Call, db pg.Querier, userID string) (page wire.Page[principalwire.Token], _ error) {
	if user, err := ReadUser(ctx, db, userID); err != nil || user.Kind != k.holder {
		return page, err
	}
	rows, _ := db.Query(ctx, `
		SELECT id, name, address, created_at, expires_at FROM purlin.tokens WHERE user_id = $1 AND expires_at > $2 ORDER BY id DESC`, userID, call.Now)
	tokens, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (t principalwire.Token, err error) {
		err = row.Scan(&t.ID, &t.Name, &t.Address, &t.CreatedAt, &t.ExpiresAt)
		t.CreatedAt, t.ExpiresAt, t.Current = t.CreatedAt.UTC(), t.ExpiresAt.UTC(), t.ID == call.Caller.Token
		return t, err
	})
	return wire.Page[principalwire.Token]{Items: tokens}, err
}

// revoke ends the user's tokens that meet a condition, whose arguments start at $2. It returns how many did.
func (k tokenKind) revoke(ctx context.Context, call *op.Call, tx *txn.Tx, userID, condition string, args ...any) (int, error) {
	rows, _ := tx.DB().Query(ctx, `DELETE FROM purlin.tokens WHERE user_id = $1 AND `+condition+` RETURNING id`, append([]any{userID}, args...)...)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	subjects := make([]string, len(ids))
	for i, id := range ids {
		subjects[i] = tokenSubject(id)
	}
	config.Revoke(tx.Batch, subjects...)
	return len(ids), call.Audit(tx, k.name+".Revoke", userID, map[string]any{"Ids": ids})
}

// revokeNamed ends the token in the call's path or, if it names none, all of the user's.
func (k tokenKind) revokeNamed(ctx context.Context, call *op.Call, tx *txn.Tx, userID string) error {
	user, err := userInCharge(ctx, call, tx, userID)
	switch {
	case err != nil:
		return err
	case user.Kind != k.holder:
		return ErrNoToken
	case call.Param("token") == "":
		_, err = k.revoke(ctx, call, tx, userID, "TRUE")
		return err
	}
	ended, err := k.revoke(ctx, call, tx, userID, "id::text = lower($2)", call.Param("token"))
	if err == nil && ended == 0 {
		return ErrNoToken
	}
	return err
}

// userInCharge locks a user whom the caller may change.
func userInCharge(ctx context.Context, call *op.Call, tx *txn.Tx, id string) (principalwire.User, error) {
	e, err := editUser(ctx, call, tx, id)
	if err != nil {
		return principalwire.User{}, err
	} else if problem := mayChange(call, &e.old, &e.old); problem != nil {
		return e.old, problem
	}
	return e.old, nil
}

func issueKey(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.APIKeyRequest) (key principalwire.APIKey, _ error) {
	user, err := userInCharge(ctx, call, tx, call.Param("id"))
	if err != nil {
		return key, err
	}
	keys, err := apiKeys.list(ctx, call, tx.DB(), user.ID)
	key.Name, key.ExpiresAt = req.Name, cmp.Or(req.ExpiresAt.UTC().Truncate(time.Microsecond), call.Now.Add(DefaultKeyLifetime))
	switch problem := checkName("Name", req.Name); {
	case err != nil:
		return key, err
	case user.Kind != principalwire.Service:
		return key, ErrInvalid.Msgf("Only a user of Kind Service has API keys.")
	case problem != nil:
		return key, problem
	case !key.ExpiresAt.After(call.Now) || key.ExpiresAt.Year() > 9999:
		return key, ErrInvalid.Msgf("ExpiresAt must be in the future.").At("ExpiresAt")
	case len(keys.Items) >= MaxKeys:
		return key, ErrInvalid.Msgf("A user has %d API keys at most. Revoke one first.", MaxKeys)
	}
	key.Key, err = apiKeys.issue(call, tx, user.ID, &key.Token)
	return key, err
}
