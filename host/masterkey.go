package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/purlin/purlin/internal/durable"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/secrets"
)

// MasterKeyVariable gives Options.MasterKey to the command.
const MasterKeyVariable = "PURLIN_MASTER_KEY"

func (o Options) keyFile() string { return filepath.Join(o.DataDir, "master.key") }

// explainKey says where a master key that does not fit came from.
func (o Options) explainKey(err error) error {
	source := MasterKeyVariable
	if o.MasterKey == "" {
		source = o.keyFile()
	}
	if errors.Is(err, secrets.ErrWrongMasterKey) {
		return fmt.Errorf("%w than that in %s; set %s to its current one, which is in master.key of the host that made or last rotated it", err, source, MasterKeyVariable)
	} else if errors.Is(err, secrets.ErrMalformedKey) {
		return fmt.Errorf("%s: %w", source, err)
	}
	return err
}

// keys returns the master keys and the installation's hashing key. Unless the options give a master
// key it is the data folder's, which the first start on a new database makes.
func (h *Host) keys(ctx context.Context, db pg.Querier) (ring secrets.Keyring, hashing []byte, err error) {
	written, made := h.MasterKey, false
	if written == "" {
		if written, made, err = h.readOrMakeKeyFile(ctx, db); err != nil {
			return nil, nil, err
		}
	}
	if ring, err = secrets.NewKeyring(written); err == nil {
		hashing, err = ring.HashingKey(ctx, db)
	}
	if made && errors.Is(err, secrets.ErrWrongMasterKey) { // Another new host came first.
		return nil, nil, errors.Join(h.errNoKeyFile(), os.Remove(h.keyFile()))
	}
	return ring, hashing, h.explainKey(err)
}

func (o Options) errNoKeyFile() error {
	return fmt.Errorf("%w, and there is no %s; copy that file from the host that made it or from your backup, or set %s",
		secrets.ErrWrongMasterKey, o.keyFile(), MasterKeyVariable)
}

func (h *Host) readOrMakeKeyFile(ctx context.Context, db pg.Querier) (written string, made bool, _ error) {
	if content, err := os.ReadFile(h.keyFile()); err == nil {
		return string(content), false, nil
	} else if !errors.Is(err, os.ErrNotExist) {
		return "", false, fmt.Errorf("read the master key: %w", err)
	}
	if err := secrets.Keyring(nil).Check(ctx, db); errors.Is(err, secrets.ErrWrongMasterKey) {
		return "", false, h.errNoKeyFile()
	} else if !errors.Is(err, secrets.ErrNotSealed) {
		return "", false, err
	}
	written = secrets.NewMasterKey() + "\n"
	return written, true, durable.WriteFile(h.keyFile(), []byte(written))
}

// RotateMasterKey seals the database under a new master key, and returns how many secrets it has.
// If the options give keys, the new one is the last. Otherwise one is made, in the data folder.
func RotateMasterKey(ctx context.Context, options Options) (count int, _ error) {
	if err := options.mustExist(); err != nil {
		return 0, err
	}
	if _, err := os.Stat(options.keyFile()); options.MasterKey == "" && err != nil {
		return 0, fmt.Errorf("%w; name the host's data folder with --data, or set %s to OLD,NEW", err, MasterKeyVariable)
	}
	err := maintain(ctx, options, options.MasterKey != "", func(h *Host, runner *txn.Runner, _ []int64) (err error) {
		if h.MasterKey != "" {
			count, err = h.rotateGivenKeys(ctx, runner)
			return err
		}
		if options.DatabaseURL != "" { // A private database has locked the folder already.
			if err := h.lockDataFolder(); err != nil {
				return err
			}
		}
		count, err = h.rotateKeyFile(ctx, runner)
		return err
	})
	if errors.Is(err, errFolderInUse) {
		err = fmt.Errorf("the data folder %s %w; stop that one first, as it would not learn the new key", options.DataDir, errFolderInUse)
	}
	return count, options.explainKey(err)
}

func (h *Host) rotateGivenKeys(ctx context.Context, runner *txn.Runner) (int, error) {
	ring, err := secrets.NewKeyring(h.MasterKey)
	if err != nil {
		return 0, err
	} else if len(ring) < 2 {
		return 0, fmt.Errorf("set %s to the old key, a comma and the new key, here and on every host; openssl rand -base64 32 makes one", MasterKeyVariable)
	}
	return ring.Rotate(ctx, runner, h.Clock())
}

// rotateKeyFile keeps both keys in the file until the database has changed, so that a crash loses
// nothing. The old one then goes to a file beside it, for the backups that it seals.
func (h *Host) rotateKeyFile(ctx context.Context, runner *txn.Runner) (int, error) {
	content, err := os.ReadFile(h.keyFile())
	if err != nil {
		return 0, fmt.Errorf("read the master key: %w", err)
	}
	earlier, err := os.ReadFile(h.keyFile() + ".old")
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return 0, fmt.Errorf("read the earlier master keys: %w", err)
	}
	old, next := strings.TrimSpace(string(content))+"\n", secrets.NewMasterKey()+"\n"
	ring, err := secrets.NewKeyring(old + next)
	if err == nil {
		err = ring.Check(ctx, runner.Pool)
	}
	if err == nil {
		err = durable.WriteFile(h.keyFile(), []byte(old+next))
	}
	if err != nil {
		return 0, err
	}
	count, err := ring.Rotate(ctx, runner, h.Clock())
	if err == nil {
		err = durable.WriteFile(h.keyFile()+".old", append([]byte(old), earlier...))
	}
	if err != nil {
		return 0, err
	}
	return count, durable.WriteFile(h.keyFile(), []byte(next))
}
