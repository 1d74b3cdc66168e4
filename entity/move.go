package entity

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/rank"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// longestRank is the length at which a crowded gap is spread out again.
const longestRank = model.RankPrefix + 24

// The errors of a move.
var (
	ErrNoOrder   = fault.Malformed("instances.order.disabled", "The definition has no ManualOrder.")
	ErrNeighbour = fault.Conflict("instances.order.neighbour", "A neighbour is the record itself or cannot be found, or the two are no longer in that order.")
)

// beforeAll ranks before every record, since numbers start at 1.
var beforeAll = strings.Repeat("0", model.RankPrefix)

func (m *Module) moveOperation() *op.Operation {
	return op.Batched(op.Spec{
		Name: "records.move", Method: http.MethodPost, Path: recordPath + "/move", Access: op.SignedIn,
		Summary: "Give a record its place in the manual order", Errors: slices.Concat(ChangeErrors, []*fault.Code{ErrNoOrder, ErrNeighbour, save.ErrArchived}),
	}, func(ctx context.Context, call *op.Call, req entitywire.MoveRequest) (encodedRecord, error) {
		view, id, err := namedRecord(call)
		switch {
		case err != nil:
			return nil, err
		case !view.Grants(call, entitywire.View):
			return nil, model.ErrNoRecord
		case !view.Declared.ManualOrder:
			return nil, ErrNoOrder
		}
		plan := func(ctx context.Context, db pg.Querier) ([]*save.Mutation, error) {
			key, err := Mover{db, call, view, id, "TRUE"}.Place(ctx, req)
			return []*save.Mutation{{Kind: entitywire.SaveUpdate, View: view, ID: id, RowVersion: req.RowVersion, Rank: value.OfText(key), Expect: req.Expect}}, err
		}
		return m.saveRecord(ctx, call, view, req.Show, save.Request{Plan: plan, Exclusive: []*model.Definition{view.Definition}, Only: view})
	})
}

// Mover finds one record's new rank, while nobody else places one beside a neighbour.
type Mover struct {
	DB   pg.Querier
	Call *op.Call
	View *model.View
	ID   uuid.UUID
	// Among is the condition, on the alias r, of the records that it is ordered among.
	Among string
}

func (m Mover) rank() string { return m.View.Columns[model.SlotRank].SQL("r") }

// first returns the rank of the first other record that meets a condition, or "".
func (m Mover) first(ctx context.Context, condition, direction string, args pg.Args) (key string, _ error) {
	sql := "SELECT " + m.rank() + " FROM " + m.View.Table + " r WHERE r.id <> " + args.Bind(m.ID, "uuid") + " AND " + m.Among + " AND " + condition +
		" ORDER BY " + m.rank() + direction + " LIMIT 1"
	if err := m.DB.QueryRow(ctx, sql, args...).Scan(&key); !errors.Is(err, pgx.ErrNoRows) {
		return key, err
	}
	return "", nil
}

func (m Mover) neighbour(ctx context.Context, id uuid.UUID, member string) (string, error) {
	if id == uuid.Nil {
		return "", nil
	}
	args := pg.Args{id}
	condition := "r.id = $1 AND " + m.View.AllowsSQL(m.Call, entitywire.View, "r", &args)
	key, err := m.first(ctx, condition, "", args)
	if err == nil && key == "" {
		err = ErrNeighbour.New().At(member)
	}
	return key, err
}

// Place returns a rank directly after AfterID or, without that, directly before BeforeID.
func (m Mover) Place(ctx context.Context, req entitywire.MoveRequest) (string, error) {
	lower, err := m.neighbour(ctx, req.AfterID, "AfterId")
	if err != nil {
		return "", err
	}
	upper, err := m.neighbour(ctx, req.BeforeID, "BeforeId")
	switch {
	case err != nil:
	case lower != "" && upper != "" && lower >= upper:
		err = ErrNeighbour.New().At("BeforeId")
	case lower != "":
		upper, err = m.first(ctx, m.rank()+" > $1", "", pg.Args{lower})
	case upper != "":
		lower, err = m.first(ctx, m.rank()+" < $1", " DESC", pg.Args{upper})
	default:
		lower, err = m.first(ctx, "TRUE", " DESC", nil)
	}
	if err != nil {
		return "", err
	}
	lower = max(lower, beforeAll)
	prefix := lower[:model.RankPrefix]
	ceiling, shares := strings.CutPrefix(upper, prefix)
	if !shares {
		ceiling = ""
	}
	suffix, err := rank.Between(lower[model.RankPrefix:], ceiling)
	if err != nil || len(prefix+suffix) <= longestRank {
		return prefix + suffix, err
	}
	if err := m.spread(ctx, prefix); err != nil {
		return "", err
	}
	return m.Place(ctx, req)
}

// spread gives short ranks, in the same order, to the records that were moved to after one number.
// A rank is the host's own, so that makes no new versions.
func (m Mover) spread(ctx context.Context, prefix string) error {
	rows, _ := m.DB.Query(ctx, "SELECT r.id FROM "+m.View.Table+" r WHERE r.id <> $2 AND "+m.rank()+" > $1 AND "+m.rank()+" < $1 || '~' ORDER BY "+m.rank(), prefix, m.ID)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	if err != nil {
		return err
	}
	suffixes, err := rank.Spread("", "", len(ids))
	if err == nil {
		_, err = m.DB.Exec(ctx, `
			UPDATE `+m.View.Table+` r SET rank = $1 || new.suffix
			FROM unnest($2::uuid[], $3::text[]) AS new (id, suffix) WHERE r.id = new.id`, prefix, pg.IDs(ids), suffixes)
	}
	return err
}
