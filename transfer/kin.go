package transfer

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/transfer/sheet"
)

// kin knows which rows of a file refer to which, so that each is saved after those that it needs.
type kin struct {
	// named holds, for each column that refers to the file's own definition, the rows by their names.
	named map[*column]map[string]int32
	rows  []relative
}

// relative is one row.
type relative struct {
	at int64
	// generation is 1 for a row that needs no other.
	generation int32
	// id is set once the row is saved, or imagined by a dry run.
	id       uuid.UUID
	imagined bool
}

// sharedName stands for the rows of a name that several have. folded comes before a name in any letter case.
const (
	sharedName = -1
	folded     = "\x00"
)

// findKin leaves im.kin nil unless a row refers to another.
func (im *importer) findKin(ctx context.Context) error {
	k, names := &kin{named: map[*column]map[string]int32{}}, map[*column][]*column{}
	for _, c := range im.used {
		if !isReference(c.field) || c.field.TargetID != im.view.ID {
			continue
		}
		fields := c.naming(im.view)
		if shown := im.view.DisplayInputs(); c.by == nil && len(shown) == 1 {
			fields = append(fields, shown[0])
		}
		if c.by == nil {
			fields = append(fields, im.view.Columns[model.SlotID])
		}
		k.named[c] = map[string]int32{}
		names[c] = slices.DeleteFunc(slices.Clone(im.used), func(other *column) bool { return !slices.Contains(fields, other.field) })
	}
	if len(names) == 0 {
		return nil
	}
	text := func(c *column, row entry) string { return c.textOf(im.table.Cell(row.Row, c.place)) }
	err := im.each(ctx, func(row entry) error { // Only the names that are referred to take memory.
		for c, named := range k.named {
			if name := text(c, row); name != "" {
				named[folded+value.Fold(name)] = 0
			}
		}
		return nil
	})
	if err == nil {
		err = im.each(ctx, func(row entry) error {
			k.rows = append(k.rows, relative{at: row.At})
			for c, columns := range names {
				for _, other := range columns {
					noteRow(k.named[c], text(other, row), row.index)
				}
			}
			return nil
		})
	}
	var needs [][2]int32
	if err == nil {
		err = im.each(ctx, func(row entry) error {
			for c := range k.named {
				if other := k.rowOf(c, text(c, row)); other >= 0 && int(other) != row.index {
					needs = append(needs, [2]int32{other, int32(row.index)})
				}
			}
			return nil
		})
	}
	if k.order(needs); len(needs) > 0 {
		im.kin = k
	}
	return err
}

// noteRow stores a row's place plus one.
func noteRow(named map[string]int32, name string, index int) {
	loose := folded + value.Fold(name)
	if _, wanted := named[loose]; !wanted {
		return
	}
	for _, key := range []string{strings.Clone(name), loose} {
		if named[key] == 0 {
			named[key] = int32(index + 1)
		} else if named[key] != int32(index+1) {
			named[key] = sharedName
		}
	}
}

// rowOf returns the place of the one row that has a name. It is -1 if none does, and less if several do.
func (k *kin) rowOf(c *column, name string) int32 {
	if place := k.named[c][name]; place != 0 {
		return place - 1
	}
	return k.named[c][folded+value.Fold(name)] - 1
}

// order gives each row its generation, from pairs of a row and one that needs it. Rows on or behind a circle have none.
func (k *kin) order(needs [][2]int32) {
	slices.SortFunc(needs, func(a, b [2]int32) int { return int(a[0] - b[0]) })
	waiting := make([]int32, len(k.rows))
	for _, need := range needs {
		waiting[need[1]]++
	}
	var ready []int32
	for i := range k.rows {
		if waiting[i] == 0 {
			k.rows[i].generation, ready = 1, append(ready, int32(i))
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		first, _ := slices.BinarySearchFunc(needs, ready[0], func(need [2]int32, row int32) int { return int(need[0] - row) })
		for _, need := range needs[first:] {
			if need[0] != ready[0] {
				break
			} else if waiting[need[1]]--; waiting[need[1]] == 0 {
				k.rows[need[1]].generation, ready = k.rows[ready[0]].generation+1, append(ready, need[1])
			}
		}
	}
}

// each visits the rows generation by generation, and calls between before each new one. Rows that have none come last.
func (k *kin) each(table *sheet.Table, visit func(entry) error, between func() error) error {
	order := make([]int32, len(k.rows))
	for i := range order {
		order[i] = int32(i)
	}
	rank := func(i int32) int { return int(uint32(k.rows[i].generation - 1)) }
	slices.SortStableFunc(order, func(a, b int32) int { return rank(a) - rank(b) })
	for i, index := range order {
		row, err := table.RowAt(k.rows[index].at)
		if err == nil && i > 0 && rank(index) != rank(order[i-1]) {
			err = between()
		}
		if err == nil {
			err = visit(entry{row, int(index)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *kin) saved(index int, id uuid.UUID, imagined bool) {
	k.rows[index].id, k.rows[index].imagined = id, imagined
}

// find returns the id of the row that a text names, once that is saved. k may be nil.
func (k *kin) find(c *column, text string) (id string, imagined bool) {
	if k == nil || k.named[c] == nil {
		return "", false
	}
	switch place := k.rowOf(c, text); {
	case place < -1:
		return several, false
	case place >= 0 && k.rows[place].id != uuid.Nil:
		return k.rows[place].id.String(), k.rows[place].imagined
	}
	return "", false
}
