package save

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
)

// errEntangled reports that an item was judged by the values of another one, which was then refused.
var errEntangled = errors.New("an item relied on a refused one")

// batch is one transaction: a group of single saves of one definition, or one unit alone.
type batch struct {
	*Pipeline
	units []*unit
	// grouped keeps the batch from waiting for any one member's key or record.
	grouped bool

	tx       *txn.Tx
	snapshot *config.Snapshot
	// targets and subjects hold the records, and the users and groups, that the requests point to.
	targets  map[target]model.Row
	subjects Subjects
	// siblings holds the saves of a unit that has several.
	siblings map[target]*Save
	linked   query.Linked
	rounds   rounds
	// writing holds the saves of the last statements sent, which a violation must be about.
	writing []*Save
}

// target is a record.
type target struct {
	definition string
	id         value.Value
}

// run leaves each unit with its outcome, unless it fails as a whole.
func (b *batch) run(ctx context.Context) error {
	options := txn.Options{NoWait: b.grouped}
	for _, u := range b.units {
		if b.snapshot == nil || u.call.Config.Version > b.snapshot.Version {
			b.snapshot = u.call.Config
		}
		if u.key != nil {
			options.Keys = append(options.Keys, u.key)
		}
	}
	options.Snapshot = b.snapshot
	return b.runner.Run(ctx, options, func(tx *txn.Tx) error {
		b.tx = tx
		fresh, err := b.load(ctx)
		if err != nil {
			return err
		}
		written, err := b.decideAndWrite(ctx, fresh)
		if err == nil && !written && !slices.ContainsFunc(b.units, func(u *unit) bool { return u.receipt != nil }) {
			return txn.ErrDiscard
		}
		return err
	})
}

// load takes the locks and reads the records. It returns the units that are to run in this batch.
func (b *batch) load(ctx context.Context) ([]*unit, error) {
	b.lockDefinitions()
	if u := b.units[0]; u.Plan != nil {
		if err := b.tx.Flush(ctx); err != nil || !b.isFresh(u) {
			return nil, err
		}
		var err error
		if u.Mutations, err = u.Plan(ctx, b.tx.DB()); err != nil {
			return nil, err
		}
		for _, m := range u.Mutations {
			m.parse()
		}
	}
	var saves []*Save
	for _, u := range b.units {
		u.saves = make([]*Save, len(u.Mutations))
		for i, m := range u.Mutations {
			u.saves[i] = &Save{Mutation: m, Call: u.call, unit: u, step: i, linked: &b.linked}
		}
		saves = append(saves, u.saves...)
	}
	if !b.grouped && len(saves) > 1 {
		b.siblings, b.linked.Pending = map[target]*Save{}, b.pending
		for _, s := range slices.Backward(saves) {
			b.siblings[target{s.View.ID, value.OfID(s.ID)}] = s
		}
	}
	b.rounds = b.begin(b.tx, saves, &b.linked, b.grouped)
	b.lockAndReadRecords(saves)
	b.rounds.read()
	if err := b.tx.Flush(ctx); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(b.units), func(u *unit) bool { return !b.isFresh(u) }), nil
}

// isFresh reports whether the unit is to run in this batch. If not, it gives the unit its outcome.
func (b *batch) isFresh(u *unit) bool {
	if u.err = u.call.Confirm(b.snapshot.Version); u.err != nil {
		return false
	}
	u.receipt, u.err = b.tx.Replay(u.key)
	if u.receipt == nil && u.err == nil && u.Refusal != nil {
		u.err = u.Refusal
	}
	skipped := b.grouped && u.receipt == nil && u.err == nil && (u.saves[0].Old != nil && !u.saves[0].locked || !b.rounds.hold(u.saves[0]))
	if skipped || errors.Is(u.err, journal.ErrHeld) {
		u.apart, u.err = true, nil
	}
	return !u.apart && u.receipt == nil && u.err == nil
}

func (b *batch) decideAndWrite(ctx context.Context, units []*unit) (commit bool, err error) {
	if len(units) == 0 {
		return false, nil
	}
	var saves []*Save
	for _, u := range units {
		saves = append(saves, u.saves...)
	}
	first := units[0]
	composite := !b.grouped && first.Mode == Together && len(saves) > 1
	if composite { // Steps may refer to later ones.
		b.tx.Batch.Queue(`SET CONSTRAINTS ALL DEFERRED`)
	}
	switch {
	case first.Mode == DryRun:
		if err = b.rehearse(ctx, saves); saves[0].New == nil { // It was not even admitted.
			first.err = saves[0].refusal()
		}
		return false, err
	case first.Rehearsal && first.Mode == Each:
		err = b.rehearse(ctx, saves)
		accepted(units)
		return false, err
	case first.oneByOne:
		err = b.writeOneByOne(ctx, first)
	default:
		err = b.decide(ctx, saves)
		if err == nil && first.Mode == Each && slices.ContainsFunc(saves, func(s *Save) bool { return s.reliedOn && s.problems.Fault() != nil }) {
			err = errEntangled
		} else if err == nil {
			err = b.write(ctx, accepted(units))
		}
	}
	if err != nil {
		return false, err
	}
	if b.writing = withSpawned(accepted(units)); composite {
		b.tx.Batch.Queue(`SET CONSTRAINTS ALL IMMEDIATE`)
	}
	if first.Rehearsal {
		return false, b.tx.Flush(ctx)
	}
	for _, s := range b.writing {
		entries := s.entries()
		for _, round := range b.rounds {
			entries = append(entries, round.Entries(s)...)
		}
		for _, entry := range entries {
			entry.Quiet, entry.Source = s.unit.Quiet, cmp.Or(s.unit.Source, entry.Source)
			b.tx.Log(entry)
		}
	}
	for _, u := range units {
		if u.err == nil && u.With != nil {
			u.With(b.tx)
		}
		if u.err == nil && u.Then != nil {
			if err := b.tx.Flush(ctx); err != nil {
				return false, err
			} else if err := u.Then(ctx, b.tx, u.saves); err != nil {
				return false, err
			}
		}
		if commit = commit || u.err == nil; u.err == nil && u.key != nil {
			receipt, err := json.Marshal(u.results())
			if err != nil {
				return false, err
			}
			b.tx.Receipt(u.key, receipt)
		}
	}
	return commit, nil
}

// rehearse makes every check that a write would, and those of the database.
func (b *batch) rehearse(ctx context.Context, saves []*Save) error {
	if err := b.decide(ctx, saves); err != nil {
		return err
	}
	for _, s := range saves {
		if err := b.tryNumbers(ctx, s); err != nil {
			return err
		}
		b.findDuplicates(s)
	}
	return b.tx.Flush(ctx)
}

// accepted gives each unit that is refused as a whole its error, and returns the saves to write.
func accepted(units []*unit) (saves []*Save) {
	for _, u := range units {
		var problems fault.List
		for _, s := range u.saves {
			// An item's outcome is stored, so a failure that may pass must fail the request instead.
			if problem := s.refusal(); u.Mode != Each || problem != nil && problem.Status == http.StatusServiceUnavailable {
				problems.Add(problem)
			}
			if u.Only != nil && problems.Fault() != nil { // More could tell of records that the caller cannot see.
				break
			}
		}
		if u.err = problems.Err(); u.err == nil {
			saves = append(saves, slices.DeleteFunc(slices.Clone(u.saves), func(s *Save) bool { return !s.writes() })...)
		}
	}
	return saves
}

func (b *batch) write(ctx context.Context, saves []*Save) error {
	if b.grouped { // Creates first, which leaves two statements at most.
		slices.SortStableFunc(saves, func(x, y *Save) int { return statementOf(x) - statementOf(y) })
	}
	saves = withSpawned(saves)
	b.writing = saves
	if err := b.drawNumbers(ctx, saves); err != nil {
		return err
	}
	if len(saves) > 0 && saves[0].writes() { // An item that runs by itself may have been refused for its number.
		queueWrites(b.tx.Batch, saves)
		for _, follow := range b.followers {
			follow(b.tx, saves)
		}
		for _, round := range b.rounds {
			round.Write(saves)
		}
	}
	return nil
}

// writeOneByOne stops a request at its first refusal, since later saves may depend on that one.
// In the mode Each it goes on, and undoes only the save that PostgreSQL refuses.
func (b *batch) writeOneByOne(ctx context.Context, u *unit) error {
	for i, s := range u.saves {
		one := u.saves[i : i+1]
		err := b.decide(ctx, one)
		switch {
		case err != nil || s.idle != "":
		case !s.writes() && u.Mode != Each:
			return nil
		case !s.writes():
		case u.Mode == Each:
			if err = b.tx.Try(ctx, func() error { return b.write(ctx, one) }); pg.IsViolation(err) && fault.From(b.explain(err)) != nil {
				err = nil
			}
		default:
			if err = b.write(ctx, one); err == nil && len(u.saves) > 1 {
				err = b.tx.Flush(ctx)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// hookFailure returns the error of the save that a participant stopped last, or nil.
func (b *batch) hookFailure() error {
	for _, s := range slices.Backward(b.units[0].saves) {
		if s.stopped && s.refusal() != nil {
			return s.refusal()
		}
	}
	return nil
}
