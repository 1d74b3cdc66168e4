// Package boards lays processes over records. A board is a definition of its own family, and an item
// is a record of it, so items share the pipeline, access, history and queries of any record. This
// package adds what governs them: statuses, transitions, constraints, limits, links and cycles.
package boards

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/tags"
)

var family = model.DeclareFamily(model.Family{
	Noun: "board", Kind: boardwire.BoardItem, Category: boardwire.Category, Name: "item", Group: "Boards", Closed: closedKey,
	Saves: []entitywire.SaveKind{
		boardwire.Add, boardwire.Move, boardwire.Close, boardwire.Reopen, boardwire.Reorder, boardwire.Update,
		boardwire.Link, boardwire.Unlink, boardwire.AssignCycle, boardwire.Remove, boardwire.Delete, boardwire.Import,
	},
	Verbs: map[entitywire.Action]entitywire.SaveKind{entitywire.Create: boardwire.Add, entitywire.Archive: boardwire.Remove},
})

const (
	boardPath = "boards/{key}"
	itemsPath = boardPath + "/items"
	itemPath  = itemsPath + "/{id}"
)

// Module is the host's boards.
type Module struct {
	runner  *txn.Runner
	records *entity.Module
	tags    *tags.Module
	boards  model.PerDefinition[*board]
}

// New makes the module, and has the records' pipeline ask it about every save that concerns a board.
func New(runner *txn.Runner, records *entity.Module, labels *tags.Module) *Module {
	m := &Module{runner: runner, records: records, tags: labels}
	m.boards.New = newBoard
	shelf := documents.Shelf()
	shelf.Check = check
	records.Shelve(shelf)
	records.Pipeline.Govern(m)
	records.Resources.Dependents = append(records.Resources.Dependents, m)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	all := slices.Concat(m.configurationOperations(), m.itemOperations(), m.moveOperations(), m.readOperations(), m.linkOperations(), m.cycleOperations(), m.importOperations())
	for _, o := range all {
		o.KeyPrefix = boardwire.KeyPrefix
	}
	return append(all, m.placementsOperation())
}

// mount makes one of the records' operations serve boards.
func (m *Module) mount(own, name, path, summary string) *op.Operation {
	return m.records.Operation(own).Mounted(name, path, summary, boardwire.KeyPrefix)
}

// Deleted implements resource.Dependent. A deleted item's source key can be imported again.
func (m *Module) Deleted(batch *pgx.Batch, contextID string, ids *pg.Array, _ time.Time) {
	batch.Queue(`DELETE FROM purlin.board_sources WHERE item_id = ANY($1) AND (board = $2) IS TRUE`, ids, contextID)
}

// Merged implements resource.Dependent. An item stays with its own record.
func (m *Module) Merged(context.Context, *op.Call, *txn.Tx, resource.Merge) error { return nil }

// Purged implements resource.Dependent.
func (m *Module) Purged(ctx context.Context, db pg.Querier, contextID, fieldID string, _ time.Time) (err error) {
	for _, rows := range []string{"board_counts WHERE board = $1", "board_cycles WHERE board = $1", "board_sources WHERE board = $1", "board_links WHERE $1 IN (from_board, to_board)"} {
		if fieldID == "" {
			_, failure := db.Exec(ctx, `DELETE FROM purlin.`+rows, contextID)
			err = errors.Join(err, failure)
		}
	}
	return err
}
