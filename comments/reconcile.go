package comments

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

func (m *Module) reconcile(ctx context.Context, call *op.Call, req commentwire.ReconcileRequest) (result commentwire.Reconciled, _ error) {
	d, from, err := readImport(call, req.UpsertRequest)
	switch {
	case err != nil:
		return result, err
	case !idPattern.MatchString(req.PrimaryID):
		return result, ErrBadID.New().At("PrimaryId")
	case !idPattern.MatchString(req.FallbackID):
		return result, ErrBadID.New().At("FallbackId")
	case req.FallbackID == req.PrimaryID:
		return result, ErrBadID.Msgf("FallbackId must differ from PrimaryId.").At("FallbackId")
	}
	result, err = transact(ctx, m, call, from, func(c *change) (none commentwire.Reconciled, _ error) {
		target, err := m.resources.Resolve(call, req.Owner)
		if err != nil {
			return none, err
		}
		e, err := c.gather(ctx, req.PrimaryID, req.FallbackID)
		if err != nil {
			return none, err
		}
		return c.settle(ctx, d, e, req.PrimaryID, req.FallbackID, target)
	})
	result.Replayed = call.Replayed
	return result, err
}

// gather locks the primary first, so that those who compete for it hold nothing else while they wait.
func (c *change) gather(ctx context.Context, primary, fallback string) (evidence, error) {
	e := newEvidence()
	c.queueLock(primary, fallback)
	e.queue(c.tx.Batch, primary, fallback)
	if err := c.tx.Flush(ctx); err != nil {
		return e, err
	}
	if bound := e.effective[primary]; bound != "" && bound != primary && bound != fallback {
		c.queueLock(bound)
		e.queue(c.tx.Batch, bound)
	}
	return e, c.tx.Flush(ctx)
}

func (c *change) settle(ctx context.Context, d *draft, e evidence, primary, fallback string, target resource.Ref) (result commentwire.Reconciled, _ error) {
	chosen, outcome, err := decide(e, primary, fallback, target)
	if err != nil {
		return result, err
	}
	old := e.comments[chosen]
	if err := c.reopen(ctx, true, old, target); err != nil {
		return result, err
	}
	next, err := c.bring(ctx, d, chosen, target, old)
	if err != nil {
		return result, err
	}
	if e.effective[primary] != chosen || e.primaries[fallback] == "" {
		c.tx.Batch.Queue(`
			INSERT INTO purlin.comment_identities VALUES ($1, $1, $2), ($3, $1, NULL)
			ON CONFLICT (id) DO UPDATE SET effective_id = excluded.effective_id`, primary, chosen, fallback)
	}
	return commentwire.Reconciled{Outcome: outcome, EffectiveID: chosen, RowVersion: pg.Version(next.version), Changed: old == nil || old.version != next.version}, nil
}

// queue has the evidence of some ids read.
func (e evidence) queue(batch *pgx.Batch, ids ...string) {
	e.comments.queue(batch, wholeColumns, ids...)
	batch.Queue(`SELECT id, primary_id, COALESCE(effective_id, '') FROM purlin.comment_identities WHERE id = ANY($1)`, ids).Query(func(rows pgx.Rows) error {
		var id, primary, effective string
		_, err := pgx.ForEachRow(rows, []any{&id, &primary, &effective}, func() error { e.primaries[id], e.effective[id] = primary, effective; return nil })
		return err
	})
}
