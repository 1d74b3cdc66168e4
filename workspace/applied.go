package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/settings"
)

// applied holds the digest with which the last apply left each item that came from files. It holds
// the other items too, under the prefix found.
type applied map[string]string

const found = "found "

type state struct{ name, digest string }

func readApplied(ctx context.Context, db pg.Querier) (applied, error) {
	all := applied{}
	var item, digest string
	rows, _ := db.Query(ctx, `SELECT item, digest FROM purlin.applied`)
	_, err := pgx.ForEachRow(rows, []any{&item, &digest}, func() error { all[item] = digest; return nil })
	return all, err
}

func (m *module) states(snapshot *config.Snapshot) map[string]state {
	states := map[string]state{}
	for _, s := range m.sections {
		for id, item := range s.Items(snapshot) {
			content, _ := json.Marshal(item.State) // It is configuration, which is stored as JSON.
			states[id] = state{item.Name, fmt.Sprintf("%x", sha256.Sum256(content))}
		}
	}
	return states
}

// overwritten names the items that differ from how the last apply left them, and that would now change again.
func (a applied) overwritten(managed []string, current, next map[string]state) (names []string) {
	left := maps.Clone(a)
	for _, id := range managed {
		if len(a) > 0 && a[id] == "" && current[id].digest != "" {
			left[id] = a[found+id]
		}
	}
	for id, digest := range left {
		if current[id].digest != digest && next[id].digest != current[id].digest {
			names = append(names, cmp.Or(current[id].name, next[id].name))
		}
	}
	slices.Sort(names)
	return names
}

// update plans to note the managed items as they will be, and to forget those that will be gone.
func (a applied) update(managed []string, next map[string]state) section.Plan {
	after := maps.Clone(a)
	maps.DeleteFunc(after, func(id, _ string) bool { return next[id].digest == "" })
	for _, id := range managed {
		after[id] = next[id].digest
	}
	for id, item := range next {
		if after[id] == "" {
			after[found+id] = item.digest
		}
	}
	if maps.Equal(a, after) {
		return section.Plan{}
	}
	return section.Plan{Commit: func(_ context.Context, tx *txn.Tx) error {
		tx.Batch.Queue(`DELETE FROM purlin.applied`)
		tx.Batch.Queue(`INSERT INTO purlin.applied SELECT * FROM json_each_text($1)`, map[string]string(after))
		return nil
	}}
}

// missing lists what the settings require and the installation lacks.
func missing(ctx context.Context, db pg.Querier, draft *config.Snapshot) (lacking []string, _ error) {
	requires := settings.Part.In(draft).Declared.Requires
	for _, key := range requires.Variables {
		if !settings.HasVariable(draft, key) {
			lacking = append(lacking, "variable "+key)
		}
	}
	var batch pgx.Batch
	exists := map[string]bool{}
	principals.QueueExisting(&batch, requires.Users, func(id string) { exists[id] = true })
	err := db.SendBatch(ctx, &batch).Close()
	for _, id := range requires.Users {
		if !exists[id] {
			lacking = append(lacking, "user "+id)
		}
	}
	return lacking, err
}
