package secrets

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/secretwire"
)

// The limits of secrets, which every host keeps in memory.
const (
	MaxSecrets           = 1000
	MaxValueSize         = 64 << 10
	MaxTotalSize         = 4 << 20
	MaxDescriptionLength = 1000
)

// Manage is the permission to set secrets, for someone who is no administrator.
const Manage = "purlin.secrets.manage"

// The errors of managing secrets.
var (
	ErrNoSecret   = fault.NotFound("secrets.notFound", "There is no such secret.")
	ErrInvalid    = fault.Refused("secrets.invalid", "The secret's value or description is not valid.")
	ErrNotRetired = fault.Conflict("secrets.notRetired", "Only a retired secret can be deleted.")
	WarnUnmasked  = fault.Warning("secrets.tooShortToMask", "The value has fewer than 4 bytes, so it is not masked in logs and errors.")
)

// Operations lists the module's operations. None gives a value.
func Operations() []*op.Operation {
	const path = "admin/secrets/{key}"
	viewers, managers := op.Configurators.Or(Manage), op.Administrators.Or(Manage)
	become := func(verb string, state secretwire.State, summary string) *op.Operation {
		return op.Transactional(op.Spec{
			Name: "secrets." + strings.ToLower(verb), Method: http.MethodPost, Path: path + "/" + strings.ToLower(verb), Access: managers, Configures: true,
			Summary: summary, Errors: []*fault.Code{ErrNoSecret, ErrRetired},
		}, func(_ context.Context, call *op.Call, tx *txn.Tx, _ wire.None) (secretwire.Secret, error) {
			s, err := named(call)
			if err != nil || s.State == state {
				return s.Secret, err
			} else if s.State == secretwire.Retired {
				return s.Secret, ErrRetired
			}
			if s.State = state; state == secretwire.Retired {
				s.Sealed = nil
			}
			return s.store(call, tx, "secret."+verb)
		})
	}
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "secrets.list", Method: http.MethodGet, Path: "admin/secrets", Access: viewers, Summary: "List the secrets, without their values",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[secretwire.Secret], _ error) {
			for _, s := range op.PageByKey(part.In(call.Config).byKey).Items {
				page.Items = append(page.Items, s.Secret)
			}
			return page, nil
		}),
		op.Read(op.Spec{
			Name: "secrets.get", Method: http.MethodGet, Path: path, Access: viewers, Summary: "Describe a secret", Errors: []*fault.Code{ErrNoSecret},
		}, func(_ context.Context, call *op.Call, _ wire.None) (secretwire.Secret, error) {
			s, err := named(call)
			return s.Secret, err
		}),
		op.Transactional(op.Spec{
			Name: "secrets.put", Method: http.MethodPut, Path: path, Access: managers, Configures: true,
			Summary: "Create a secret, or rotate its value", Errors: []*fault.Code{ErrBadKey, ErrInvalid, ErrRetired, ErrUnreadable, op.ErrStaleRowVersion},
		}, put),
		become("Disable", secretwire.Disabled, "Keep functions from reading a secret"),
		become("Enable", secretwire.Active, "Let functions read a disabled secret again"),
		become("Retire", secretwire.Retired, "Destroy a secret's value"),
		op.Transactional(op.Spec{
			Name: "secrets.delete", Method: http.MethodDelete, Path: path, Access: managers, Configures: true,
			Summary: "Free the key of a retired secret", Errors: []*fault.Code{ErrNoSecret, ErrNotRetired},
		}, func(_ context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			s, err := named(call)
			if err != nil || s.State != secretwire.Retired {
				return none, cmp.Or[error](err, ErrNotRetired)
			}
			tx.Batch.Queue(`DELETE FROM purlin.secrets WHERE folded_key = $1`, strings.ToLower(s.Key))
			return none, call.Audit(tx, "secret.Delete", strings.ToLower(s.Key), s.Secret)
		}),
	}
}

func named(call *op.Call) (stored, error) {
	s, exists := part.In(call.Config).byKey[strings.ToLower(call.Param("key"))]
	if !exists {
		return s, ErrNoSecret
	}
	return s, nil
}

// put leaves a disabled secret disabled, so that a script which sets them all undoes nobody's decision.
func put(_ context.Context, call *op.Call, tx *txn.Tx, req secretwire.PutRequest) (secretwire.Secret, error) {
	v, key, kind := part.In(call.Config), call.Param("key"), "secret.Rotate"
	s, absent := named(call)
	if absent != nil {
		s.Key, s.State, kind = key, secretwire.Active, "secret.Create"
	}
	switch s.Description = *cmp.Or(req.Description, &s.Description); {
	case !keyPattern.MatchString(key):
		return s.Secret, CheckKey("Key", key)
	case req.RowVersion != "" && req.RowVersion != s.RowVersion:
		return s.Secret, op.ErrStaleRowVersion.New().At("RowVersion")
	case s.State == secretwire.Retired:
		return s.Secret, ErrRetired.Msgf("The secret is retired. To use its key again, delete it first.")
	case req.Value == "" || len(req.Value) > MaxValueSize:
		return s.Secret, ErrInvalid.Msgf("A Value has 1 byte to %d KiB.", MaxValueSize>>10).At("Value")
	case utf8.RuneCountInString(s.Description) > MaxDescriptionLength:
		return s.Secret, ErrInvalid.Msgf("A Description has %d characters at most.", MaxDescriptionLength).At("Description")
	case absent != nil && len(v.byKey) >= MaxSecrets:
		return s.Secret, ErrInvalid.Msgf("An installation has %d secrets at most.", MaxSecrets)
	case v.size()-s.size()+len(req.Value) > MaxTotalSize:
		return s.Secret, ErrInvalid.Msgf("The values of all secrets together have %d MiB at most.", MaxTotalSize>>20).At("Value")
	case v.master == nil:
		return s.Secret, ErrUnreadable
	case !isMaskable(req.Value):
		call.Warn(WarnUnmasked.New())
	}
	s.Sealed = v.master.seal(sealedName(strings.ToLower(key)), []byte(req.Value))
	return s.store(call, tx, kind)
}

func (s stored) store(call *op.Call, tx *txn.Tx, kind string) (secretwire.Secret, error) {
	version, _ := strconv.ParseInt(s.RowVersion, 10, 64) // A new secret has none.
	s.RowVersion, s.UpdatedAt, s.UpdatedBy = pg.Version(version+1), call.Now, call.Caller.ID
	tx.Batch.Queue(`
		INSERT INTO purlin.secrets (folded_key, key, version, state, description, updated_at, updated_by, sealed) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (folded_key) DO UPDATE SET version = $3, state = $4, description = $5, updated_at = $6, updated_by = $7, sealed = $8`,
		strings.ToLower(s.Key), s.Key, version+1, s.State, s.Description, s.UpdatedAt, s.UpdatedBy, s.Sealed)
	return s.Secret, call.Audit(tx, kind, strings.ToLower(s.Key), s.Secret)
}
