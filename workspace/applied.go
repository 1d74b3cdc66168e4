package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"encoding/json/v2"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
)

// applied holds the digest with which the last apply left each item that came from files, by its id.
type applied map[string]string

// The other keys of applied.
const (
	// found goes before the id of an item that did not come from files.
	found = "found "
	// named goes before the name of any item, and gives its id.
	named = "named "
	// generation changes with every apply that changes anything.
	generation = "generation"
)

type state struct{ name, file, digest string }

func readApplied(ctx context.Context, db pg.Querier) (applied, error) {
	all := applied{}
	var item, digest string
	rows, _ := db.Query(ctx, `SELECT item, digest FROM purlin.applied`)
	_, err := pgx.ForEachRow(rows, []any{&item, &digest}, func() error { all[item] = digest; return nil })
	return all, err
}

func states(snapshot *config.Snapshot, sections ...section.Section) map[string]state {
	all := map[string]state{}
	for _, s := range sections {
		for id, item := range s.Items(snapshot) {
			content, _ := json.Marshal(item.State) // It is configuration, which is stored as JSON.
			all[id] = state{item.Name, item.File, fmt.Sprintf("%x", sha256.Sum256(content))}
		}
	}
	return all
}

// left returns the digest that an item had after the last apply, or "" if it did not exist.
func (a applied) left(id string) string { return cmp.Or(a[id], a[found+id]) }

// overwritten names the items that differ from how the last apply left them, that would now change
// again, and whose edit the files do not hold.
func (a applied) overwritten(stamps map[string]bool, current, next map[string]state) (names []string) {
	if len(a) == 0 {
		return nil
	}
	all := maps.Clone(next)
	maps.Copy(all, current)
	for id, item := range all {
		edited := current[id].digest != a.left(id)
		if namesake := a[named+item.name]; current[id].digest == "" && namesake != "" && current[namesake].digest == "" {
			edited = true // It was deleted, and comes back under another id.
		}
		if edited && next[id].digest != current[id].digest && !stamps[a.stamp(id, current[id])] {
			names = append(names, item.name)
		}
	}
	slices.Sort(names)
	return names
}

// leftOut says which items stay although someone may have meant to remove them: those that files
// brought before, and those that an export would give a file of their own.
func (a applied) leftOut(managed []string, next map[string]state) (notes []string) {
	for id, item := range next {
		if (a[id] != "" || item.file != "") && !slices.Contains(managed, id) {
			notes = append(notes, "The files leave out "+item.name+", which stays as it is.")
		}
	}
	slices.Sort(notes)
	return notes
}

// update plans to note the managed items as they will be, and to forget those that will be gone.
func (a applied) update(managed []string, current, next map[string]state) section.Plan {
	after := applied{generation: a[generation]}
	for id, item := range next {
		switch after[named+item.name] = id; {
		case slices.Contains(managed, id):
			after[id] = item.digest
		case a[id] != "":
			after[id] = a[id]
		default:
			after[found+id] = item.digest
		}
	}
	if maps.Equal(a, after) && maps.Equal(current, next) {
		return section.Plan{}
	}
	after[generation] = rand.Text()
	return section.Plan{Commit: func(_ context.Context, tx *txn.Tx) error {
		tx.Batch.Queue(`DELETE FROM purlin.applied`)
		tx.Batch.Queue(`INSERT INTO purlin.applied SELECT * FROM json_each_text($1)`, map[string]string(after))
		return nil
	}}
}
