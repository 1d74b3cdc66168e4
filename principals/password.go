package principals

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
)

// The length of a password, in characters.
const (
	MinPasswordLength = 8
	MaxPasswordLength = 1024
)

const (
	saltSize   = 16
	hashSize   = 32
	costFormat = "m=%d,t=%d,p=%d"
)

// Cost is that of hashing a password. It is stored with each hash, so that it can be raised without locking anyone out.
type Cost struct {
	Kibibytes, Passes uint32
	Threads           uint8
}

// DefaultCost is every host's, but for those of tests.
var DefaultCost = Cost{Kibibytes: 19 << 10, Passes: 2, Threads: 1}

// noPassword stands in where there is no account or no password, so that the answer takes as long.
func (m *Module) noPassword() string {
	return writeHash(m.cost, make([]byte, saltSize), make([]byte, hashSize))
}

func checkPassword(member, password string) *fault.Error {
	if n := utf8.RuneCountInString(password); n < MinPasswordLength || n > MaxPasswordLength {
		return ErrInvalid.Msgf("A password has %d to %d characters.", MinPasswordLength, MaxPasswordLength).At(member)
	}
	return nil
}

func derive(password string, c Cost, salt []byte) string {
	return writeHash(c, salt, argon2.IDKey([]byte(norm.NFC.String(password)), salt, c.Passes, c.Kibibytes, c.Threads, hashSize))
}

// hashPassword checks a new password, and hashes it when its turn comes.
func (m *Module) hashPassword(ctx context.Context, call *op.Call, member, password string) (hash string, _ error) {
	if problem := checkPassword(member, password); problem != nil {
		return "", problem
	}
	salt := make([]byte, saltSize)
	rand.Read(salt)
	err := m.hashing.do(ctx, sourceOf(call), func() error { hash = derive(password, m.cost, salt); return nil })
	return hash, err
}

// writeHash uses the PHC string format.
func writeHash(c Cost, salt, hash []byte) string {
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.Kibibytes, c.Passes, c.Threads, encode(salt), encode(hash))
}

func passwordMatches(password, stored string) (bool, error) {
	parts := strings.Split(stored, "$")
	if len(parts) != 6 {
		return false, errors.New("a stored password hash is not in the PHC format")
	}
	var c Cost
	_, costErr := fmt.Sscanf(parts[3], costFormat, &c.Kibibytes, &c.Passes, &c.Threads)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	if err := errors.Join(costErr, saltErr); err != nil {
		return false, fmt.Errorf("read a stored password hash: %w", err)
	}
	return subtle.ConstantTimeCompare([]byte(derive(password, c, salt)), []byte(stored)) == 1, nil
}
