package secrets

import (
	"context"
	"errors"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/secretwire"
)

// The errors of reading a secret.
var (
	ErrMissing    = fault.Refused(secretwire.CodeMissing, "This installation has no such secret.")
	ErrDisabled   = fault.Refused(secretwire.CodeDisabled, "The secret is disabled.")
	ErrRetired    = fault.Conflict(secretwire.CodeRetired, "The secret is retired.")
	ErrBadKey     = fault.Malformed("secrets.key.invalid", "A secret's key has up to 128 letters, digits or signs of _.- and starts with a letter.")
	ErrUnreadable = fault.Unavailable("secrets.unreadable", "This host cannot open the secret. It lacks the current master key, or the stored value is damaged.")
)

var (
	part       = config.NewPart[*vault]("secrets")
	keyPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,127}$`)
)

// vault is the secrets at one version of the configuration. A value is opened only when it is read.
type vault struct {
	// master is nil if the database has been sealed under a key that this host was not given.
	master *masterKey
	// byKey has the keys in lower case.
	byKey map[string]stored
}

type stored struct {
	secretwire.Secret
	Sealed []byte
}

// size returns how many bytes the value has.
func (s stored) size() int { return max(0, len(s.Sealed)-sealOverhead) }

func (v *vault) size() (total int) {
	for _, s := range v.byKey {
		total += s.size()
	}
	return total
}

func sealedName(foldedKey string) string { return "secret " + foldedKey }

// Register makes the secrets a part of the configuration.
func Register(store *config.Store, ring Keyring, log *slog.Logger) {
	config.Register(store, part, func(ctx context.Context, db pg.Querier, _ *config.Snapshot) (_ *vault, err error) {
		v := &vault{}
		if v.master, _, err = ring.inUse(ctx, db); errors.Is(err, ErrWrongMasterKey) {
			log.Error("the master key was rotated, and this host reads no secret until it starts with the new one")
		} else if err != nil {
			return nil, err
		}
		v.byKey, err = readSecrets(ctx, db)
		return v, err
	})
}

func readSecrets(ctx context.Context, db pg.Querier) (map[string]stored, error) {
	rows, _ := db.Query(ctx, `SELECT key, version::text, state, description, updated_at, updated_by, sealed FROM purlin.secrets`)
	list, err := pgx.CollectRows(rows, pgx.RowToStructByPos[stored])
	byKey := make(map[string]stored, len(list))
	for _, s := range list {
		s.UpdatedAt = s.UpdatedAt.UTC()
		byKey[strings.ToLower(s.Key)] = s
	}
	return byKey, err
}

// CheckKey refuses a member of a request that no secret could have as its key.
func CheckKey(member, key string) *fault.Error {
	if !keyPattern.MatchString(key) {
		return ErrBadKey.New().At(member)
	}
	return nil
}

// Available returns why a secret cannot be read, or nil.
func Available(snapshot *config.Snapshot, key string) error {
	if problem := CheckKey("Key", key); problem != nil {
		return problem
	}
	switch s, exists := part.In(snapshot).byKey[strings.ToLower(key)]; {
	case !exists:
		return ErrMissing.Msgf("This installation has no secret %s.", key)
	case s.State == secretwire.Disabled:
		return ErrDisabled.Msgf("The secret %s is disabled.", key)
	case s.State == secretwire.Retired:
		return ErrRetired.Msgf("The secret %s is retired.", key)
	}
	return nil
}

// Value opens a secret. Its errors are all faults.
func Value(snapshot *config.Snapshot, key string) (string, error) {
	if err := Available(snapshot, key); err != nil {
		return "", err
	}
	v, folded := part.In(snapshot), strings.ToLower(key)
	if v.master == nil {
		return "", ErrUnreadable
	}
	plain, err := v.master.open(sealedName(folded), v.byKey[folded].Sealed)
	if err != nil {
		return "", ErrUnreadable
	}
	return string(plain), nil
}

// Keys lists the secrets that code can read, in order.
func Keys(snapshot *config.Snapshot) (keys []string) {
	for _, s := range part.In(snapshot).byKey {
		if Available(snapshot, s.Key) == nil {
			keys = append(keys, s.Key)
		}
	}
	return slices.Sorted(slices.Values(keys))
}
