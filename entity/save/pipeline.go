// Package save is the one pipeline through which every record is written. It takes a batch of
// mutations through locks, access, hooks and rules, and commits them with their history.
//
// Requests that wait at the same moment share a batch, so load makes each save cheaper.
package save

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// groups says how saves of one definition are grouped. With two lanes, Go works on one group
// while PostgreSQL writes the other.
var groups = coalesce.Limits{Lanes: 2, MaxGroup: 128, Worthwhile: 12, Overdue: 10 * time.Millisecond}

// maxGroupedBody is the largest request that shares a batch.
const maxGroupedBody = 64 << 10

// Participant is a module that takes part in saves.
type Participant interface {
	// Reads says what the participant reads while it takes part in such a save.
	Reads(snapshot *config.Snapshot, d *model.Definition, kind entitywire.SaveKind) Reads
	// BeforeSave may change or refuse the saves, before they are checked.
	BeforeSave(ctx context.Context, tx *txn.Tx, saves []*Save)
	// Validate may refuse the saves, which have their final values.
	Validate(ctx context.Context, tx *txn.Tx, saves []*Save)
}

// Reads says how a participant reads. A save with any reads shares its batch with no other
// request, and its mutations run one after another, so that each sees the earlier ones.
type Reads struct {
	Any bool
	// Locked holds the ids of the definitions that nobody else may write until the save commits.
	Locked []string
}

// Pipeline writes records.
type Pipeline struct {
	runner       *txn.Runner
	reader       *query.Reader
	participants []Participant
	lines        model.PerDefinition[*line]
}

// line is where the saves of one definition wait. Each has its own, with a bounded share of the
// connections, so that a slow save never holds up those of other definitions.
type line struct {
	groups *coalesce.Queue[*unit]
	alone  chan struct{}
}

// NewPipeline makes a pipeline.
func NewPipeline(runner *txn.Runner, reader *query.Reader) *Pipeline {
	p := &Pipeline{runner: runner, reader: reader}
	share := max(1, int(runner.Pool.Config().MaxConns)/4)
	limits := groups
	limits.Lanes = min(limits.Lanes, share)
	p.lines.New = func(*model.Definition) *line {
		return &line{groups: coalesce.New(limits, p.runGroup), alone: make(chan struct{}, share)}
	}
	return p
}

// Join adds a participant. They take part in the order in which they joined.
func (p *Pipeline) Join(participant Participant) {
	p.participants = append(p.participants, participant)
}

// Result is what one mutation left.
type Result struct {
	model.Saved
	// Row is nil if the record is gone, or the caller may not see it.
	Row model.Row
}

// Save runs the mutations of one call, all or none. No two may be of one record.
func (p *Pipeline) Save(ctx context.Context, call *op.Call, mutations []*Mutation) ([]Result, error) {
	u := &unit{call: call, mutations: mutations, abandoned: ctx.Err}
	for _, m := range mutations {
		m.parse()
		for _, participant := range p.participants {
			reads := participant.Reads(call.Config, m.View.Definition, m.Kind)
			u.oneByOne, u.locked = u.oneByOne || reads.Any, append(u.locked, reads.Locked...)
		}
	}
	line := p.lines.For(mutations[0].View.Definition)
	u.apart = len(mutations) > 1 || u.oneByOne || mutations[0].Kind == entitywire.SaveDelete || len(call.Body) > maxGroupedBody
	if !u.apart {
		if err := line.groups.Do(u); err != nil {
			return nil, err
		}
	}
	if u.apart {
		select {
		case line.alone <- struct{}{}:
			defer func() { <-line.alone }()
			p.runAlone(ctx, u)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	switch {
	case u.err != nil:
		return nil, u.err
	case u.receipt != nil:
		return p.replay(ctx, u)
	}
	results := make([]Result, len(u.saves))
	for i, s := range u.saves {
		if results[i].Saved = s.saved(); s.New != nil && s.View.Allows(call, entitywire.View, s.New) {
			results[i].Row = s.New
		}
	}
	return results, nil
}

// runGroup leaves each unit with its outcome, or marked to run apart.
func (p *Pipeline) runGroup(group []*unit) error {
	b := &batch{Pipeline: p, grouped: true}
	for _, u := range group {
		if u.err = u.abandoned(); u.err != nil {
			continue
		}
		if u.apart = slices.ContainsFunc(b.units, u.clashesWith); !u.apart {
			b.units = append(b.units, u)
		}
	}
	if len(b.units) == 0 {
		return nil
	}
	err := b.run(context.Background()) // No member may cancel what the others wait for.
	if err == nil {
		return nil
	}
	shared := errors.Is(err, config.ErrStale) || errors.Is(err, txn.ErrOutcomeUnknown) || pg.IsDisconnect(err)
	for _, u := range b.units {
		switch {
		case u.apart, u.err != nil: // It had no part in what failed.
		case shared:
			u.err = err
		default: // The batch rolled back for certain, and only one member may be to blame.
			u.apart = true
		}
	}
	return nil
}

func (p *Pipeline) runAlone(ctx context.Context, u *unit) {
	u.apart, u.err, u.receipt = false, nil, nil
	b := &batch{Pipeline: p, units: []*unit{u}}
	err := b.run(ctx)
	if !isViolation(err) {
		if err != nil {
			u.err = err
		}
		return
	}
	if len(u.mutations) > 1 && !u.oneByOne { // PostgreSQL does not say which row of a statement it refused.
		u.oneByOne = true
		p.runAlone(ctx, u)
		return
	}
	u.err = b.explain(err)
}

func (p *Pipeline) replay(ctx context.Context, u *unit) ([]Result, error) {
	var receipt model.Receipt
	if err := json.Unmarshal(u.receipt, &receipt); err != nil {
		return nil, err
	}
	results := make([]Result, len(receipt.Saved))
	for i, saved := range receipt.Saved {
		row, err := p.reader.AtVersion(ctx, u.call, u.mutations[i].View, saved)
		if err != nil {
			return nil, err
		}
		results[i] = Result{saved, row}
	}
	u.call.Replayed = true
	return results, nil
}

// unit is the mutations of one call, which commit together.
type unit struct {
	call      *op.Call
	mutations []*Mutation
	abandoned func() error
	oneByOne  bool
	locked    []string

	// One of these holds the outcome of a batch.
	apart   bool
	err     error
	receipt []byte
	saves   []*Save
}

func (u *unit) clashesWith(other *unit) bool {
	key, otherKey := u.call.Key, other.call.Key
	return u.mutations[0].ID == other.mutations[0].ID || key != nil && otherKey != nil && key.ID == otherKey.ID
}
