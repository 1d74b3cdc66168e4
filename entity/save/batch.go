package save

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// batch is one transaction: a group of single saves of one definition, or one unit alone.
type batch struct {
	*Pipeline
	units []*unit
	// grouped keeps the batch from waiting for any one member's key or record.
	grouped bool

	tx       *txn.Tx
	snapshot *config.Snapshot
	// targets holds the records that the requests refer to.
	targets map[target]model.Row
	// writing holds the saves of the last statements sent, which a violation must be about.
	writing []*Save
}

type target struct {
	definition string
	id         uuid.UUID
}

// run leaves each unit with its outcome, unless it fails as a whole.
func (b *batch) run(ctx context.Context) error {
	options := txn.Options{NoWait: b.grouped}
	var saves []*Save
	for _, u := range b.units {
		if b.snapshot == nil || u.call.Config.Version > b.snapshot.Version {
			b.snapshot = u.call.Config
		}
		if u.call.Key != nil {
			options.Keys = append(options.Keys, u.call.Key)
		}
		u.saves = make([]*Save, len(u.mutations))
		for i, m := range u.mutations {
			u.saves[i] = &Save{Mutation: m, Call: u.call}
		}
		saves = append(saves, u.saves...)
	}
	options.Snapshot = b.snapshot
	return b.runner.Run(ctx, options, func(tx *txn.Tx) error {
		b.tx = tx
		b.queueLocksAndReads(saves)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		fresh := slices.DeleteFunc(slices.Clone(b.units), func(u *unit) bool { return !b.isFresh(u) })
		written, err := b.decideAndWrite(ctx, fresh)
		if err == nil && !written && !slices.ContainsFunc(b.units, func(u *unit) bool { return u.receipt != nil }) {
			return txn.ErrDiscard
		}
		return err
	})
}

// isFresh reports whether the unit is to run in this batch. If not, it gives the unit its outcome.
func (b *batch) isFresh(u *unit) bool {
	if u.err = u.call.Confirm(b.snapshot.Version); u.err != nil {
		return false
	}
	u.receipt, u.err = b.tx.Replay(u.call.Key)
	skipped := b.grouped && u.receipt == nil && u.err == nil && u.saves[0].Old != nil && !u.saves[0].locked
	if skipped || errors.Is(u.err, journal.ErrHeld) {
		u.apart, u.err = true, nil
	}
	return !u.apart && u.receipt == nil && u.err == nil
}

func (b *batch) decideAndWrite(ctx context.Context, units []*unit) (written bool, err error) {
	var saves []*Save
	for _, u := range units {
		saves = append(saves, u.saves...)
	}
	composite := !b.grouped && len(saves) > 1
	if composite { // Steps may refer to later ones.
		b.tx.Batch.Queue(`SET CONSTRAINTS ALL DEFERRED`)
	}
	oneByOne := len(units) == 1 && units[0].oneByOne
	if !oneByOne {
		b.decide(ctx, saves)
	} else if err := b.writeOneByOne(ctx, saves); err != nil {
		return false, err
	}

	b.writing = nil
	for _, u := range units {
		var problems fault.List
		for _, s := range u.saves {
			problems.Add(s.refusal())
		}
		if u.err = problems.Err(); u.err == nil {
			b.writing = append(b.writing, u.saves...)
			if err := b.record(u); err != nil {
				return false, err
			}
		}
	}
	if b.grouped { // Creates first, which leaves two statements at most.
		slices.SortStableFunc(b.writing, func(x, y *Save) int { return statementOf(x) - statementOf(y) })
	}
	if !oneByOne {
		queueWrites(b.tx.Batch, b.writing)
	}
	if composite {
		b.tx.Batch.Queue(`SET CONSTRAINTS ALL IMMEDIATE`)
	}
	return len(b.writing) > 0, nil
}

// writeOneByOne stops at the first refusal, since later saves may depend on that one.
func (b *batch) writeOneByOne(ctx context.Context, saves []*Save) error {
	for i, s := range saves {
		b.writing = saves[i : i+1]
		if b.decide(ctx, b.writing); s.problems.Fault() != nil {
			return nil
		}
		if queueWrites(b.tx.Batch, b.writing); len(saves) > 1 {
			if err := b.tx.Flush(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// decide takes saves through every check, in the order that callers see refusals in.
func (b *batch) decide(ctx context.Context, saves []*Save) {
	for _, s := range saves {
		if problem := s.admit(); problem != nil {
			s.Stop(problem)
		} else {
			s.propose()
		}
	}
	for _, participant := range b.participants {
		participant.BeforeSave(ctx, b.tx, saves)
	}
	for _, s := range saves {
		s.check(b.canReferTo)
	}
	for _, participant := range b.participants {
		participant.Validate(ctx, b.tx, saves)
	}
}

func (b *batch) canReferTo(s *Save, a assignment) bool {
	d, id := model.Part.In(b.snapshot).ByID(a.field.TargetID), a.value.UUID()
	if row := b.targets[target{d.ID, id}]; row != nil && !row.Archived() && d.Allows(s.Call, entitywire.View, row) {
		return true
	}
	siblings := []*Save{s}
	if !b.grouped {
		siblings = b.units[0].saves
	}
	return slices.ContainsFunc(siblings, func(other *Save) bool { // Its own step checks the caller's access to it.
		return other.ID == id && other.View.ID == d.ID && (other.Kind == entitywire.SaveCreate || other.Kind == entitywire.SaveRestore)
	})
}

// record adds the unit's history and receipt to the transaction.
func (b *batch) record(u *unit) error {
	var receipt model.Receipt
	for _, s := range u.saves {
		entry := u.call.Entry(model.LogPrefix+string(s.Kind), s.View.ID, s.View.Diff(s.Old, s.New))
		entry.RecordID, entry.Version, entry.Reason = s.ID, s.saved().Version, s.Reason
		if s.New != nil {
			entry.At = s.New[model.SlotUpdatedAt].Time()
		}
		b.tx.Log(entry)
		receipt.Saved = append(receipt.Saved, s.saved())
	}
	if u.call.Key == nil {
		return nil
	}
	stored, err := json.Marshal(receipt)
	b.tx.Receipt(u.call.Key, stored)
	return err
}
