package entity

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrRecordsDisagree reports a change that the stored records do not meet.
var ErrRecordsDisagree = fault.Refused("definitions.change.recordsDisagree", "Stored records do not meet the changed definition. Nothing was changed.")

func loadCatalog(ctx context.Context, db pg.Querier, next *config.Snapshot) (*model.Catalog, error) {
	rows, _ := db.Query(ctx, `SELECT document FROM purlin.definitions`)
	stored, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (declared entitywire.Definition, err error) {
		err = json.Unmarshal(row.RawValues()[0], &declared)
		return declared, err
	})
	if err != nil {
		return nil, err
	}
	return model.NewCatalog(stored, model.Part.In(next))
}

// storeChanges brings the tables and the stored definitions in line with the catalog.
func storeChanges(ctx context.Context, call *op.Call, tx *txn.Tx, catalog *model.Catalog, changes []model.Change) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c model.Change) bool { return c.Old == c.New })
	run := func(d *model.Definition, statements []string) error {
		for _, statement := range statements {
			if _, err := tx.DB().Exec(ctx, statement); err != nil {
				return explainRefusedDDL(d, err)
			}
		}
		return nil
	}
	for _, change := range changes {
		if err := run(change.New, change.TableSQL()); err != nil {
			return err
		}
	}
	for _, change := range changes {
		d, kind := change.New, "definition.Update"
		if err := run(d, change.ForeignKeySQL(catalog)); err != nil {
			return err
		}
		if change.Old == nil {
			kind = "definition.Create"
		}
		tx.Batch.Queue(`
			INSERT INTO purlin.definitions (id, key, document) VALUES ($1, $2, $3)
			ON CONFLICT (id) DO UPDATE SET key = excluded.key, document = excluded.document`, d.ID, d.Key, d.Document())
		tx.Log(call.Entry(kind, d.ID, d.Document()))
	}
	return nil
}

func explainRefusedDDL(d *model.Definition, err error) error {
	failure := pg.Failure(err)
	for i, f := range d.Fields {
		path := fmt.Sprintf("Fields[%d]", i)
		switch {
		case failure.Code == pg.NotNullViolation && failure.ColumnName == f.Column:
			return ErrRecordsDisagree.Msgf("%s.%s cannot be required, as some records have no value for it. "+
				"Fill it in first, or give a new field a Default.", d.Key, f.Key).At(path + ".Required")
		case failure.Code == pg.UniqueViolation && failure.ConstraintName == d.UniqueIndex(f):
			return ErrRecordsDisagree.Msgf("%s.%s cannot be unique, as some active records share a value.", d.Key, f.Key).At(path + ".Unique")
		}
	}
	if failure.Code == pg.LimitExceeded {
		return ErrRecordsDisagree.Msgf("Some records of %s have values that are too large to index.", d.Key).At("Indexes")
	}
	return err
}
