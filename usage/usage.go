// Package usage holds a workspace to its operator's limits on active records and on storage. It
// counts in the background, and every check reads only the latest count, from memory.
package usage

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/usagewire"
)

// DefaultInterval is the time between two counts.
const DefaultInterval = 5 * time.Minute

// The errors of a limit. They give no figures, which are not for every caller.
var (
	ErrRecords = fault.Refused("usage.records.limitReached", "The workspace has as many active records as its operator allows. Archive some, or ask for a higher limit.")
	ErrStorage = fault.Refused("usage.storage.limitReached", "The workspace has no storage left of what its operator allows. Free some, or ask for a higher limit.")
)

// Options holds the operator's limits. Zero is no limit.
type Options struct {
	MaxRecords int64
	// MaxStorage is in bytes.
	MaxStorage int64
	Interval   time.Duration
}

func (o Options) isOn() bool { return o.MaxRecords > 0 || o.MaxStorage > 0 }

// Module is a host's view of the usage.
type Module struct {
	// Stores gives, by the name of a part of the storage, the bytes that another module keeps outside
	// the database. It is filled before Run.
	Stores map[string]func(context.Context, pg.Querier) (int64, error)

	options Options
	pool    *pgxpool.Pool
	config  *config.Store
	log     *slog.Logger
	// turn is held while this host counts or takes in a count, so that it never goes back to an older one.
	turn           chan struct{}
	records, bytes atomic.Int64
}

// New makes the module. With a limit it joins the saves, and should do so before any hooks.
func New(ctx context.Context, dispatcher *op.Dispatcher, records *entity.Module, options Options) (*Module, error) {
	options.Interval = cmp.Or(options.Interval, DefaultInterval)
	m := &Module{
		Stores:  map[string]func(context.Context, pg.Querier) (int64, error){},
		options: options, pool: dispatcher.Runner.Pool, config: dispatcher.Runner.Config, log: dispatcher.Log, turn: make(chan struct{}, 1),
	}
	if !options.isOn() {
		return m, nil
	}
	records.Pipeline.Join(participant{m})
	return m, m.update(ctx, false) // A restart lifts no limit, not even for a moment.
}

func reaches(used, limit int64) bool { return limit > 0 && used >= limit }

// MayGrow returns nil unless the latest count has reached a limit.
func (m *Module) MayGrow() error {
	if reaches(m.records.Load(), m.options.MaxRecords) {
		return ErrRecords
	}
	return m.MayStore(0)
}

// MayStore returns nil if the latest count leaves room for so many bytes. 0 asks for any room at all.
func (m *Module) MayStore(size int64) error {
	if limit := m.options.MaxStorage; limit > 0 && max(size, 1) > limit-m.bytes.Load() {
		return ErrStorage
	}
	return nil
}

// participant refuses the saves that make a record active.
type participant struct{ *Module }

func (participant) Reads(*config.Snapshot, *model.Definition, entitywire.SaveKind) save.Reads {
	return save.Reads{}
}

func (p participant) BeforeSave(_ context.Context, _ *txn.Tx, saves []*save.Save) {
	refusal := p.MayGrow()
	if refusal == nil {
		return
	}
	for _, s := range saves {
		if s.Open() && !s.Granted && (s.Kind == entitywire.SaveCreate || s.Kind == entitywire.SaveRestore) {
			s.Stop(fault.From(refusal))
		}
	}
}

func (participant) Validate(context.Context, *txn.Tx, []*save.Save) {}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "usage.get", Method: http.MethodGet, Path: "admin/usage", Access: op.Administrators,
			Summary: "Get the latest count of records and storage, and the operator's limits",
		}, m.report),
		op.Orchestrating(op.Spec{
			Name: "usage.count", Method: http.MethodPost, Path: "admin/usage/count", Access: op.Administrators,
			Summary: "Count records and storage now",
		}, op.Unprepared(func(ctx context.Context, call *op.Call, none wire.None) (usagewire.Usage, error) {
			if err := m.update(ctx, true); err != nil {
				return usagewire.Usage{}, err
			}
			return m.report(ctx, call, none)
		})),
	}
}

func (m *Module) report(ctx context.Context, call *op.Call, _ wire.None) (usagewire.Usage, error) {
	latest, countedAt, err := m.stored(ctx)
	byKey := map[string]int64{}
	for id, count := range latest.Records {
		if d := model.Part.In(call.Config).ByID(id); d != nil {
			byKey[d.Key] = count
		}
	}
	return usagewire.Usage{
		CountedAt: countedAt,
		Records:   measure(sum(latest.Records), m.options.MaxRecords, byKey),
		Storage:   measure(sum(latest.Storage), m.options.MaxStorage, latest.Storage),
	}, err
}

func measure(used, limit int64, parts map[string]int64) usagewire.Measure {
	result := usagewire.Measure{Used: used, Reached: reaches(used, limit), Parts: parts}
	if limit > 0 {
		result.Limit = &limit
	}
	return result
}

func sum(parts map[string]int64) (total int64) {
	for _, part := range parts {
		total += part
	}
	return total
}
