// Package attachments owns files: those that are attached to a resource, those in File fields, and the
// images of Markdown. Its sub-packages keep their bytes.
package attachments

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// What Options.MaxFileSize is unless it is set, and what it can be at most.
const (
	DefaultMaxFileSize = 10 << 10
	LargestMaxFileSize = 1 << 20
)

// MaxTransfers is how many uploads and parts one user may be sending to one host at once.
const MaxTransfers = 64

// ErrTooManyUploads reports a user who must wait for uploads of their own.
var ErrTooManyUploads = fault.TooFast("filesystem.upload.activeLimitReached", "You have too many uploads open. Finish or abort one, or try again later.")

// Options says where a host keeps files. Each may be left out.
type Options struct {
	// Store is "disk", "database" or the address of a bucket. Dir is the folder of "disk".
	Store, Dir string
	// MaxFileSize is in MiB.
	MaxFileSize int64
}

// Module is the host's files.
type Module struct {
	// Rules is the section that says which types of file are allowed.
	Rules *section.List[filewire.TypeRule]
	// MayStore can refuse so many more bytes. It is set before the host serves.
	MayStore func(size int64) error

	runner    *txn.Runner
	pool      *pgxpool.Pool
	clock     func() time.Time
	resources *resource.Registry
	contents  *content.Keeper
	maxSize   int64
	// drawing is held while a thumbnail is made.
	drawing chan struct{}

	mu        sync.Mutex
	transfers map[string]int
}

// New makes the module, and has it take part in the saves of records.
func New(dispatcher *op.Dispatcher, records *entity.Module, dataDir string, options Options) (*Module, error) {
	m := &Module{
		runner: dispatcher.Runner, pool: dispatcher.Runner.Pool, clock: dispatcher.Clock, resources: records.Resources,
		maxSize: cmp.Or(options.MaxFileSize, DefaultMaxFileSize) << 20, drawing: make(chan struct{}, 1), transfers: map[string]int{},
	}
	m.Rules = newRules(m.runner.Config)
	m.resources.Dependents = append(m.resources.Dependents, m)
	records.Pipeline.Join(fieldFiles{m})
	records.Pipeline.Follow(followFields)
	var err error
	m.contents, err = options.NewKeeper(m.pool, m.clock, dataDir)
	return m, err
}

// NewKeeper reaches the stores that the options name.
func (o Options) NewKeeper(db pg.Querier, clock func() time.Time, dataDir string) (*content.Keeper, error) {
	return content.NewKeeper(db, clock, o.Store, cmp.Or(o.Dir, filepath.Join(dataDir, "files")), dataDir)
}

// Close frees what the module holds.
func (m *Module) Close() { m.contents.Close() }

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat(
		[]*op.Operation{m.uploadOperation(), m.capabilitiesOperation(), m.thumbnailOperation(), m.reassignOperation(), purgeOperation()},
		m.sessionOperations(), m.readOperations(), m.downloadOperations(), m.changeOperations(), m.Rules.Operations())
}

// beginTransfer counts work that holds a buffer and a file, until the function that it returns is called.
func (m *Module) beginTransfer(call *op.Call) (end func(), _ error) {
	user := call.Caller.ID
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.transfers[user] >= MaxTransfers && call.Caller != op.System {
		return nil, ErrTooManyUploads.New().With(fault.RetryAfter, 1)
	}
	m.transfers[user]++
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.transfers[user]--; m.transfers[user] == 0 {
			delete(m.transfers, user)
		}
	}, nil
}
