package save

import (
	"context"
	"errors"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
)

// errNotTogether reports that one of several joined saves was refused, or cannot share a batch.
var errNotTogether = errors.New("the saves must run apart")

// Joined is a save that another module makes as a part of its own write.
type Joined struct {
	Call *op.Call
	*Mutation
	Quiet bool
}

// Within makes saves of one definition in a transaction that another module has opened, and journals. One alone
// gives its refusal. Several share a batch, and fail unless all are accepted. After any error the transaction must roll back.
func (p *Pipeline) Within(ctx context.Context, tx *txn.Tx, joined []Joined) ([]*Save, error) {
	b := &batch{Pipeline: p, tx: tx, snapshot: joined[0].Call.Config, grouped: len(joined) > 1}
	for _, j := range joined {
		u := p.newUnit(ctx, j.Call, Request{Mutations: []*Mutation{j.Mutation}, Quiet: j.Quiet})
		if u.key, b.units = nil, append(b.units, u); b.grouped && u.oneByOne {
			return nil, errNotTogether
		}
	}
	work := func() error {
		fresh, err := b.load(ctx)
		if err == nil {
			_, err = b.decideAndWrite(ctx, fresh)
		}
		return err
	}
	if !b.grouped {
		switch err := tx.Try(ctx, work); {
		case errors.Is(err, errRefusedLate):
			accepted(b.units)
		case pg.IsViolation(err):
			return nil, b.explain(err)
		case err != nil:
			return nil, err
		}
		return b.units[0].saves, b.units[0].err
	}
	err := work()
	var saves []*Save
	for _, u := range b.units {
		if saves = append(saves, u.saves...); err == nil && (u.apart || u.err != nil) {
			err = errNotTogether
		}
	}
	return saves, err
}
