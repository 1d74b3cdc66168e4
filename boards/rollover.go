package boards

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxRolledOver is the most open items that one rollover takes along.
const MaxRolledOver = 10_000

// ErrRolloverSize reports a cycle with more.
var ErrRolloverSize = fault.Refused("boards.cycle.tooLarge", "The cycle has more than 10,000 open items. Put some in another cycle first.")

func (m *Module) rolloverOperations() []*op.Operation {
	return []*op.Operation{
		op.Batched(cycleSpec("close", http.MethodPost, cyclePath+"/close", "Close a cycle that has no open item", ErrCycleInUse),
			func(ctx context.Context, call *op.Call, req boardwire.CloseRequest) (boardwire.Rollover, error) {
				return m.rollover(ctx, call, boardwire.RolloverRequest{CloseRequest: req, Close: true}, false)
			}),
		op.Batched(cycleSpec("rollover", http.MethodPost, cyclePath+"/rollover", "Take a cycle's open items to another, all or none", ErrRolloverSize, ErrBadRequest),
			func(ctx context.Context, call *op.Call, req boardwire.RolloverRequest) (boardwire.Rollover, error) {
				return m.rollover(ctx, call, req, true)
			}),
	}
}

// rollover keeps every other writer of the board's items out, so that none enters the cycle as it closes.
func (m *Module) rollover(ctx context.Context, call *op.Call, req boardwire.RolloverRequest, moves bool) (result boardwire.Rollover, _ error) {
	b, err := m.managed(call)
	if err != nil {
		return result, err
	} else if req.To == call.Param("cycle") {
		return result, ErrBadRequest.Msgf("To must be another cycle, or empty for none.").At("To")
	}
	var own cycle
	request := save.Request{Exclusive: []*model.Definition{b.Definition}, Counted: true, Rehearsal: req.DryRun}
	request.Plan = func(ctx context.Context, db pg.Querier) (mutations []*save.Mutation, err error) {
		if own, err = b.lockCycle(ctx, call, db, req.RowVersion, boardwire.CyclePlanned, boardwire.CycleActive); err != nil {
			return nil, err
		} else if err := b.checkNext(ctx, db, req.To); err != nil {
			return nil, err
		}
		mutations, err = b.planRollover(ctx, db, own.Key, req.To)
		switch result.Items = int64(len(mutations)); {
		case len(mutations) > 0 && !moves:
			err = ErrCycleInUse.Msgf("Open items are still in the cycle. Roll them over, with Close.")
		case len(mutations) > MaxRolledOver:
			err = ErrRolloverSize
		}
		return mutations, err
	}
	if req.Close {
		request.With = func(tx *txn.Tx) { own.State = boardwire.CycleClosed; b.store(call, tx, cycleClosed, own) }
	}
	results, err := m.records.Pipeline.Save(ctx, call, request)
	if req.DryRun {
		result.Errors, err = refusalOf(err)
	} else if err == nil {
		result.Items = results[0].Version
	}
	if err == nil {
		own, err = b.readCycle(ctx, m.runner.Pool, call.Param("cycle"), "")
	}
	result.Cycle = own.Cycle
	return result, err
}

// checkNext refuses a cycle that takes no items, also if there are none to give it.
func (b *board) checkNext(ctx context.Context, db pg.Querier, key string) error {
	if key == "" {
		return nil
	}
	next, err := b.readCycle(ctx, db, key, "")
	if problem := fault.From(err); problem != nil {
		return problem.At("To")
	} else if next.State == boardwire.CycleClosed {
		return ErrCycleState.Msgf("The cycle %s is closed.", key).At("To")
	}
	return err
}

func (b named) planRollover(ctx context.Context, db pg.Querier, from, to string) ([]*save.Mutation, error) {
	var open []string
	for _, s := range b.process.Statuses {
		if s.Kind != boardwire.Terminal {
			open = append(open, s.Key)
		}
	}
	rows, _ := db.Query(ctx, `SELECT id, number FROM `+b.Table+` r WHERE `+present+b.status.SQL("r")+` = ANY($1) AND `+b.cycle.SQL("r")+` = $2 ORDER BY number + 0 LIMIT $3`,
		open, from, MaxRolledOver+1)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*save.Mutation, error) {
		var id uuid.UUID
		var number int64
		err := row.Scan(&id, &number)
		return &save.Mutation{
			Kind: entitywire.SaveUpdate, View: b.view, ID: id, AnyVersion: true, Command: command{verb: boardwire.AssignCycle, cycle: &to},
			Locate: func(e *fault.Error) *fault.Error {
				return e.With("ItemId", id).With("Number", fmt.Sprint(b.Declared.NumberPrefix, number))
			},
		}, err
	})
}
