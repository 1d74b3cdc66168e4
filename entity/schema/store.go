package schema

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/settings"
)

// KeepRemoved is how long a removed field or definition can be restored.
const KeepRemoved = 30 * 24 * time.Hour

// Load reads the catalog. If nothing in it has changed, the one before is kept.
func Load(ctx context.Context, db pg.Querier, next *config.Snapshot) (*model.Catalog, error) {
	rows, _ := db.Query(ctx, `SELECT document FROM purlin.definitions ORDER BY id`)
	stored, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (declared entitywire.Definition, err error) {
		err = json.Unmarshal(row.RawValues()[0], &declared)
		return declared, err
	})
	if err != nil {
		return nil, err
	}
	rows, _ = db.Query(ctx, `SELECT definition_id, field_id, table_id, removed_at, declaration::text FROM purlin.removed ORDER BY 4, 1, 2`)
	removed, err := pgx.CollectRows(rows, pgx.RowToStructByPos[model.Removed])
	if err != nil {
		return nil, err
	}
	formats, previous := settings.Part.In(next), model.Part.In(next)
	unchanged := previous != nil && previous.Settings == formats && reflect.DeepEqual(previous.Removed, removed) && len(previous.All()) == len(stored)
	for _, declared := range stored {
		unchanged = unchanged && previous.ByID(declared.ID) != nil && same(previous.ByID(declared.ID).Declared, declared)
	}
	if unchanged {
		return previous, nil
	}
	catalog, mistakes := model.Compile(stored, formats, removed, nil)
	for i, mistake := range mistakes {
		return nil, fmt.Errorf("the stored definition %s is not valid: %s", stored[i].Key, mistake.Error())
	}
	return catalog, nil
}

// store writes one changed definition, and notes what it removes and restores.
func (p *Plan) store(tx *txn.Tx, change model.Change) {
	keep := func(fieldID, tableID string, declaration entitywire.Definition) {
		tx.Batch.Queue(`
			INSERT INTO purlin.removed VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (definition_id, field_id) DO UPDATE SET removed_at = $4, declaration = $5`, change.Old.ID, fieldID, tableID, p.call.Now, p.old.Keep(declaration))
	}
	if change.New == nil {
		tx.Batch.Queue(`DELETE FROM purlin.definitions WHERE id = $1`, change.Old.ID)
		tx.Log(p.call.Entry("definition.Delete", change.Old.ID, change.Old.Document()))
		keep("", "", change.Old.Declared)
		return
	}
	d, kind, present := change.New, "definition.Create", []string{""}
	for _, f := range d.AllFields() {
		present = append(present, f.ID)
	}
	if change.Old != nil {
		kind = "definition.Update"
		for _, f := range change.Removed() {
			keep(f.ID, model.TableID(f), entitywire.Definition{Fields: []entitywire.Field{model.Standalone(f)}})
		}
	}
	tx.Batch.Queue(`DELETE FROM purlin.removed WHERE definition_id = $1 AND field_id = ANY($2)`, d.ID, present)
	tx.Batch.Queue(`INSERT INTO purlin.definitions VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET document = $2`, d.ID, d.Document())
	tx.Log(p.call.Entry(kind, d.ID, d.Document()))
}

// Sweep destroys the values of what was removed too long ago, and clears up after a change that was cut short.
func Sweep(ctx context.Context, runner *txn.Runner, attached resource.Dependent, now time.Time) error {
	s, err := openSession(ctx, runner, false)
	if errors.Is(err, errTurnTaken) {
		return nil
	} else if err != nil {
		return err
	}
	defer s.close()
	existing, err := s.tidy(ctx)
	for _, r := range model.Part.In(runner.Config.Current()).Removed {
		if err == nil && r.Declaration != nil && now.Sub(r.At) > KeepRemoved {
			if err = errors.Join(assignment.Purge(ctx, s, r.DefinitionID, r.FieldID), attached.Purged(ctx, s, r.DefinitionID, r.FieldID, now)); err == nil {
				err = runner.Configure(ctx, txn.Options{}, func(tx *txn.Tx) error {
					queuePurge(tx.Batch, r, existing)
					return logPurge(tx, r, now)
				})
			}
		}
	}
	return errors.Join(err, s.validate(ctx))
}

// logPurge tells the audit trail what is gone, by the key that it had.
func logPurge(tx *txn.Tx, r model.Removed, now time.Time) error {
	var declared entitywire.Definition
	if err := json.Unmarshal(r.Declaration, &declared); err != nil {
		return err
	}
	kind, key := "definition.Purge", declared.Key
	if r.FieldID != "" {
		kind, key = "definition.PurgeField", declared.Fields[0].Key
	}
	detail, err := json.Marshal(struct {
		FieldID   string `json:"FieldId,omitzero"`
		Key       string
		RemovedAt time.Time
	}{r.FieldID, key, r.At.UTC()})
	origin := wire.Origin{ActorID: op.System.ID, Source: wire.SourceSystem, CorrelationID: uuid.Must(uuid.NewV7())}
	tx.Log(wire.LogEntry{At: now, Kind: kind, Context: r.DefinitionID, Origin: origin, Detail: detail})
	return err
}

func queuePurge(batch *pgx.Batch, r model.Removed, existing existing) {
	own, rows := model.Schema+"e_"+r.DefinitionID, model.Schema+"t_"+r.DefinitionID+"_"
	for table := range existing.columns {
		if r.FieldID == "" && (table == own || strings.HasPrefix(table, rows)) || table == rows+r.FieldID {
			batch.Queue(`DROP TABLE IF EXISTS ` + table + ` CASCADE`)
		} else if r.FieldID != "" && (table == own && r.TableID == "" || table == rows+r.TableID) {
			batch.Queue(`ALTER TABLE IF EXISTS ` + table + ` DROP COLUMN IF EXISTS f_` + r.FieldID + `, DROP COLUMN IF EXISTS p_` + r.FieldID)
		}
	}
	batch.Queue(`UPDATE purlin.removed SET declaration = NULL WHERE definition_id = $1 AND $2 IN ('', field_id, table_id) AND ($2 = '' OR field_id <> '')`,
		r.DefinitionID, r.FieldID)
}
