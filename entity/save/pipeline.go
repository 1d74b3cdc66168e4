// Package save is the one pipeline through which every record is written. It takes a batch of
// mutations through locks, access, logic and hooks, and commits them with their history.
//
// Requests that wait at the same moment share a batch, so load makes each save cheaper.
package save

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Groups says how saves of one definition are grouped. With two lanes, Go works on one group
// while PostgreSQL writes the other.
var Groups = coalesce.Limits{Lanes: 2, MaxGroup: 128, Worthwhile: 12, Overdue: 10 * time.Millisecond}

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
	followers    []Follower
	governors    []Governor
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
	limits := Groups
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

// Follower queues a module's own statements behind those of saves that are accepted.
type Follower func(tx *txn.Tx, saves []*Save)

// Follow adds a follower.
func (p *Pipeline) Follow(follower Follower) { p.followers = append(p.followers, follower) }

// Mode says how the mutations of a request stand to each other.
type Mode uint8

// The modes.
const (
	// Together saves all of the mutations, or none.
	Together Mode = iota
	// Each gives every mutation an outcome of its own. Its results have no rows.
	Each
	// DryRun checks one mutation and writes nothing. Its result has the refusals.
	DryRun
)

// Request is the mutations of one call. No two may be of one record.
type Request struct {
	Mode      Mode
	Mutations []*Mutation
	// Plan, if set, gives the mutations instead. It runs in the transaction, once nobody else can
	// write the definitions in Exclusive, which must cover every mutation.
	Plan      func(ctx context.Context, db pg.Querier) ([]*Mutation, error)
	Exclusive []*model.Definition
	// Only, if set, gives just the first refusal, or else a result for just the mutation at the place
	// OnlyAt, which is one of this view.
	Only   *model.View
	OnlyAt int
	// Refusal, if set, is the outcome of the whole request, unless it is a replay.
	Refusal *fault.Error
	// With, if set, adds to the transaction once the request is accepted.
	With func(*txn.Tx)
	// Then, if set, is given the saves once they are written. Its error undoes the request.
	Then func(context.Context, *txn.Tx, []*Save) error
	// Apart keeps a single save out of any group.
	Apart bool
	// Rehearsal commits nothing. In the mode Together it makes the writes and rolls them back, and in Each it only checks.
	Rehearsal bool
	// Counted gives one result, whose Version is the number of mutations.
	Counted bool
	// Quiet keeps the saves from starting triggers and webhooks.
	Quiet bool
	// Source, if set, is what history names in the place of the call's own.
	Source wire.Source
}

// unit is a request on its way.
type unit struct {
	Request
	call *op.Call
	// key is the call's, unless another module journals it.
	key       *journal.Key
	abandoned func() error
	oneByOne  bool
	locked    []string
	spawns    []*model.Definition
	// guarded is set if an invariant may cover one of the mutations.
	guarded bool

	// One of these holds the outcome of a batch.
	apart   bool
	err     error
	receipt []byte
	saves   []*Save
}

func (p *Pipeline) newUnit(ctx context.Context, call *op.Call, request Request) *unit {
	u := &unit{Request: request, call: call, key: call.Key, abandoned: ctx.Err}
	for _, m := range u.Mutations {
		m.parse()
		p.noteReads(u, m.View.Definition, m.Kind)
		p.noteInvariants(u, m.View.Definition, m.operations())
		if m.Kind == entitywire.SaveCreate {
			p.noteSpawns(u, m.View.Definition)
		}
	}
	for _, d := range u.Exclusive {
		u.locked = append(u.locked, d.ID)
		p.noteInvariants(u, d, ofPlan)
		p.noteSpawns(u, d)
		for _, kind := range entitywire.SaveCreate.Enum() {
			p.noteReads(u, d, kind)
		}
	}
	return u
}

// Save runs a request, and returns a result for each mutation.
func (p *Pipeline) Save(ctx context.Context, call *op.Call, request Request) ([]Result, error) {
	u := p.newUnit(ctx, call, request)
	var line *line
	if u.Plan != nil {
		line, u.apart = p.lines.For(u.Exclusive[0]), true
	} else {
		first := u.Mutations[0]
		line = p.lines.For(first.View.Definition)
		u.apart = u.Apart || u.Rehearsal || len(u.Mutations) > 1 || u.Mode != Together || u.With != nil || u.Then != nil || u.oneByOne ||
			first.Kind == entitywire.SaveDelete || len(call.Body) > maxGroupedBody
	}
	if !u.apart {
		if err := line.groups.Do(u); err != nil {
			return nil, err
		}
	}
	if u.apart {
		select {
		case line.alone <- struct{}{}:
			p.runAlone(ctx, u, line)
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
	return u.results(), nil
}

func (p *Pipeline) noteReads(u *unit, d *model.Definition, kind entitywire.SaveKind) {
	for _, participant := range p.participants {
		reads := participant.Reads(u.call.Config, d, kind)
		u.oneByOne, u.locked = u.oneByOne || reads.Any, append(u.locked, reads.Locked...)
	}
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
	shared := txn.IsShared(err)
	for _, u := range b.units {
		switch {
		case u.apart: // It had no part in what failed.
		case shared && u.err == nil:
			u.err = err
		case !shared:
			u.apart = true
		}
	}
	return nil
}

func (u *unit) clashesWith(other *unit) bool {
	key, otherKey := u.key, other.key
	return u.Mutations[0].ID == other.Mutations[0].ID || key != nil && otherKey != nil && key.ID == otherKey.ID
}

// runAlone gives back the place on the line that its caller took.
func (p *Pipeline) runAlone(ctx context.Context, u *unit, line *line) {
	defer func() { <-line.alone }()
	for {
		u.apart, u.err, u.receipt = false, nil, nil
		b := &batch{Pipeline: p, units: []*unit{u}}
		switch err := b.run(ctx); {
		case err == nil:
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && b.hookFailure() != nil:
			u.err = b.hookFailure() // A hook ran out of time in the middle of a read, which cost the transaction.
		case errors.Is(err, errEntangled), errors.Is(err, errRefusedLate) && u.Mode == Each:
			u.oneByOne = true
			continue
		case errors.Is(err, errRefusedLate):
			accepted(b.units)
		case !pg.IsViolation(err):
			u.err = err
		case !u.oneByOne && (len(u.saves) > 1 || u.Mode == Each): // PostgreSQL does not say which row of a statement it refused.
			u.oneByOne = true
			continue
		default:
			u.err = b.explain(err)
		}
		return
	}
}
