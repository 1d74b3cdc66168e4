// Package secrets holds the workspace's secrets and the installation's own keys. They are stored
// in the database, sealed under a master key that is not.
package secrets

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
)

const (
	keySize = 32
	// sealOverhead is the size of the nonce and the tag of AES-GCM.
	sealOverhead = 12 + 16
)

// The errors of master keys.
var (
	ErrMalformedKey   = fmt.Errorf("the master key must be %d bytes, written in base64", keySize)
	ErrWrongMasterKey = errors.New("this database was set up with another master key")
	ErrNotSealed      = errors.New("no host has used this database yet, so it has no master key to rotate")
	errNothingNew     = errors.New("nothing was changed, as the database is sealed under the last of the keys already; the order is OLD,NEW")
)

// NewMasterKey makes a master key, in its written form.
func NewMasterKey() string { return base64.StdEncoding.EncodeToString(randomKey()) }

func randomKey() []byte {
	key := make([]byte, keySize)
	rand.Read(key)
	return key
}

// masterKey seals each thing under its name, so that none can be put in the place of another.
type masterKey struct{ cipher.AEAD }

func (k masterKey) seal(name string, plain []byte) []byte {
	return k.Seal(nil, nil, plain, []byte(name))
}

func (k masterKey) open(name string, sealed []byte) ([]byte, error) {
	return k.Open(nil, nil, sealed, []byte(name))
}

// Keyring holds the master keys that a host is given. One of them seals the whole database. During
// a rotation there are two, and the last is the new one.
type Keyring []masterKey

// NewKeyring reads master keys from their written form, with commas or spaces between them.
func NewKeyring(written string) (ring Keyring, _ error) {
	for text := range strings.FieldsSeq(strings.ReplaceAll(written, ",", " ")) {
		key, err := base64.StdEncoding.DecodeString(text)
		if err != nil || len(key) != keySize {
			return nil, ErrMalformedKey
		}
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		ring = append(ring, masterKey{aead})
	}
	if ring == nil {
		return nil, ErrMalformedKey
	}
	return ring, nil
}

// hashingKey names the key of the installation's keyed hashes. Whichever master key opens it is the one in use.
const hashingKey = "journal"

// HashingKey returns the key of the installation's keyed hashes. The first host to ask makes it.
func (r Keyring) HashingKey(ctx context.Context, db pg.Querier) ([]byte, error) {
	_, err := db.Exec(ctx, `INSERT INTO purlin.keys (name, sealed) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
		hashingKey, r[len(r)-1].seal(hashingKey, randomKey()))
	if err != nil {
		return nil, fmt.Errorf("make the installation's key: %w", err)
	}
	_, key, err := r.inUse(ctx, db)
	return key, err
}

// Check returns ErrNotSealed or ErrWrongMasterKey unless one of the keys seals the database. It changes nothing.
func (r Keyring) Check(ctx context.Context, db pg.Querier) error {
	_, _, err := r.inUse(ctx, db)
	return err
}

// inUse returns the master key that seals the database, and the hashing key that it opens.
func (r Keyring) inUse(ctx context.Context, db pg.Querier) (*masterKey, []byte, error) {
	var sealed []byte
	if err := db.QueryRow(ctx, `SELECT sealed FROM purlin.keys WHERE name = $1`, hashingKey).Scan(&sealed); errors.Is(err, pgx.ErrNoRows) {
		return nil, nil, ErrNotSealed
	} else if err != nil {
		return nil, nil, fmt.Errorf("read the installation's key: %w", err)
	}
	for _, master := range r {
		if key, err := master.open(hashingKey, sealed); err == nil {
			return &master, key, nil
		}
	}
	return nil, nil, ErrWrongMasterKey
}

// Rotate seals everything anew under the ring's last key, in one change of configuration. It
// returns how many secrets there are.
func (r Keyring) Rotate(ctx context.Context, runner *txn.Runner, now time.Time) (count int, _ error) {
	err := runner.Configure(ctx, txn.Options{}, func(tx *txn.Tx) error {
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if r[len(r)-1:].Check(ctx, tx.DB()) == nil { // Whoever swapped the keys would go on to discard the one in use.
			return errNothingNew
		}
		old, key, err := r.inUse(ctx, tx.DB())
		if err != nil {
			return err
		}
		all, err := readSecrets(ctx, tx.DB())
		if err != nil {
			return err
		}
		next := r[len(r)-1]
		tx.Batch.Queue(`UPDATE purlin.keys SET sealed = $2 WHERE name = $1`, hashingKey, next.seal(hashingKey, key))
		maps.DeleteFunc(all, func(_ string, s stored) bool { return s.Sealed == nil })
		for folded, s := range all {
			plain, err := old.open(sealedName(folded), s.Sealed)
			if err != nil {
				return fmt.Errorf("the stored value of the secret %s is damaged; give it a new one, or retire it", s.Key)
			}
			tx.Batch.Queue(`UPDATE purlin.secrets SET sealed = $2 WHERE folded_key = $1`, folded, next.seal(sealedName(folded), plain))
		}
		count = len(all)
		return (&op.Call{Caller: op.System, Now: now}).Audit(tx, "masterKey.Rotate", "masterKey", map[string]int{"Secrets": count})
	})
	return count, err
}
