// Package secrets holds the installation's keys. They are stored in the database, sealed under a
// master key that is not.
package secrets

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

const keySize = 32

// ErrWrongMasterKey reports a database whose keys another master key sealed.
var ErrWrongMasterKey = errors.New("this database was set up with another master key: " +
	"set PURLIN_MASTER_KEY to the content of the file master.key in the first host's data folder")

// NewMasterKey makes a master key, in its written form.
func NewMasterKey() string { return base64.StdEncoding.EncodeToString(randomKey()) }

func randomKey() []byte {
	key := make([]byte, keySize)
	rand.Read(key)
	return key
}

// Keyring opens the installation's keys.
type Keyring struct{ master cipher.AEAD }

// NewKeyring reads a master key from its written form.
func NewKeyring(masterKey string) (*Keyring, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(masterKey))
	if err != nil || len(key) != keySize {
		return nil, fmt.Errorf("the master key must be %d bytes, written in base64", keySize)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	master, err := cipher.NewGCMWithRandomNonce(block)
	return &Keyring{master}, err
}

// Key returns the key of this name. The first host to ask for it makes it.
func (k *Keyring) Key(ctx context.Context, db pg.Querier, name string) ([]byte, error) {
	var sealed []byte
	err := db.QueryRow(ctx, `SELECT sealed FROM purlin.keys WHERE name = $1`, name).Scan(&sealed)
	if errors.Is(err, pgx.ErrNoRows) {
		err = db.QueryRow(ctx, `
			INSERT INTO purlin.keys (name, sealed) VALUES ($1, $2)
			ON CONFLICT (name) DO UPDATE SET sealed = keys.sealed RETURNING sealed`,
			name, k.master.Seal(nil, nil, randomKey(), []byte(name))).Scan(&sealed)
	}
	if err != nil {
		return nil, fmt.Errorf("read the %s key: %w", name, err)
	}
	key, err := k.master.Open(nil, nil, sealed, []byte(name))
	if err != nil {
		return nil, ErrWrongMasterKey
	}
	return key, nil
}
