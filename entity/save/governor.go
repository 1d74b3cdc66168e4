package save

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Governor is a module that has definitions of its own. It takes part in the saves of their records, and
// of the records that those stand for. Unlike a Participant, it reads for a whole group at once.
type Governor interface {
	// Spawns lists its definitions that may get a record along with each new one of d.
	Spawns(d *model.Definition) []*model.Definition
	// Govern returns nil if none of the saves concerns it. With grouped set, the round must skip what is locked.
	Govern(tx *txn.Tx, saves []*Save, linked *query.Linked, grouped bool) Round
}

// Round is a governor's share of one batch. Each method is given saves of any definition.
type Round interface {
	// Lock queues what comes before the locks of the records, and Read what comes after their reads.
	Lock()
	Read()
	// Holds is false for a save whose lock was skipped, which then runs apart.
	Holds(s *Save) bool
	// Propose sets the module's own fields, before any logic. Judge has the last word.
	Propose(ctx context.Context, saves []*Save) error
	Judge(ctx context.Context, saves []*Save) error
	// Spawn returns the creates that commit with a new record. If one is refused, so is that record.
	Spawn(s *Save) []*Mutation
	// Write queues the module's own statements behind those of saves that are accepted, and Entries gives its own entries.
	Write(saves []*Save)
	Entries(s *Save) []wire.LogEntry
}

// Govern adds a governor.
func (p *Pipeline) Govern(governor Governor) { p.governors = append(p.governors, governor) }

// rounds is every governor's share of a batch.
type rounds []Round

// begin queues the rounds' locks.
func (p *Pipeline) begin(tx *txn.Tx, saves []*Save, linked *query.Linked, grouped bool) (all rounds) {
	if !slices.ContainsFunc(saves, func(s *Save) bool { return s.View.InModule() || s.View.StandIns != nil }) {
		return nil
	}
	for _, governor := range p.governors {
		if round := governor.Govern(tx, saves, linked, grouped); round != nil {
			round.Lock()
			all = append(all, round)
		}
	}
	return all
}

func (all rounds) read() {
	for _, round := range all {
		round.Read()
	}
}

func (all rounds) hold(s *Save) bool {
	return !slices.ContainsFunc(all, func(round Round) bool { return !round.Holds(s) })
}

func (all rounds) each(ctx context.Context, saves []*Save, step func(Round, context.Context, []*Save) error) error {
	for _, round := range all {
		if err := step(round, ctx, saves); err != nil {
			return err
		}
	}
	return nil
}

// noteSpawns prepares a unit for the records that governors may create with one of d.
func (p *Pipeline) noteSpawns(u *unit, d *model.Definition) {
	if d.StandIns == nil {
		return
	}
	for _, governor := range p.governors {
		for _, spawned := range governor.Spawns(d) {
			if !slices.Contains(u.spawns, spawned) {
				u.spawns = append(u.spawns, spawned)
				p.noteReads(u, spawned, entitywire.SaveCreate)
				p.noteInvariants(u, spawned, nil)
			}
		}
	}
}

// spawn decides on the records that come with the new ones.
func (b *batch) spawn(ctx context.Context, saves []*Save) error {
	var all []*Save
	for _, s := range saves {
		if s.Kind != entitywire.SaveCreate || !s.writes() || s.origin != nil {
			continue
		}
		for _, round := range b.rounds {
			for _, m := range round.Spawn(s) {
				m.parse()
				u := &unit{Request: Request{Quiet: s.unit.Quiet}, call: s.Call, guarded: s.unit.guarded}
				u.saves = []*Save{{Mutation: m, Call: s.Call, unit: u, linked: s.linked, origin: s}}
				s.spawned, all = append(s.spawned, u.saves[0]), append(all, u.saves[0])
			}
		}
	}
	return b.decide(ctx, all)
}

// withSpawned returns the saves, followed by those that come with them.
func withSpawned(saves []*Save) []*Save {
	all := slices.Clip(saves)
	for _, s := range saves {
		all = append(all, s.spawned...)
	}
	return all
}

// Aside lets governors judge a change to one record that is no save, such as one of its assignments.
type Aside struct {
	rounds rounds
	save   *Save
}

// Aside queues the governors' locks, and then calls lock, which queues that of the record.
func (p *Pipeline) Aside(call *op.Call, tx *txn.Tx, view *model.View, id uuid.UUID, linked *query.Linked, lock func()) Aside {
	s := &Save{Mutation: &Mutation{Kind: entitywire.SaveUpdate, View: view, ID: id}, Call: call, unit: &unit{}, linked: linked}
	a := Aside{p.begin(tx, []*Save{s}, linked, false), s}
	lock()
	a.rounds.read()
	return a
}

// Judge returns the governors' refusal of the change, if any.
func (a Aside) Judge(ctx context.Context, before, after model.Row) error {
	a.save.Old, a.save.New = before, after
	if err := a.rounds.each(ctx, []*Save{a.save}, Round.Judge); err != nil {
		return err
	}
	return a.save.problems.Err()
}

// Writes reports whether the save, as far as it has come, is to be written.
func (s *Save) Writes() bool { return s.writes() }

// Stopped reports whether the save has ended, so that no check need look at it.
func (s *Save) Stopped() bool { return s.stopped }

// Rest ends a save that would change nothing.
func (s *Save) Rest() { s.idle, s.stopped, s.New = entitywire.Unchanged, true, s.Old }

// Versions returns the states that the save gives the record, oldest first. Only an import of history has several.
func (s *Save) Versions() []model.Row { return append(slices.Clip(s.earlier), s.New) }

// Others returns the saves that commit only if this one does, itself among them, in their order.
func (s *Save) Others() []*Save {
	if s.unit.Mode != Together || s.unit.saves == nil {
		return []*Save{s}
	}
	return s.unit.saves
}
