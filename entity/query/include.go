package query

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of Include.
const (
	MaxIncludes = 20
	// MaxInverse is how many records one inverse reference brings for one record.
	MaxInverse = 100
	// MaxIncludedBytes bounds the answer, in which one record may stand many times.
	MaxIncludedBytes = 32 << 20
)

// The errors of Include.
var (
	ErrBadInclude  = fault.Malformed("query.include.invalid", "A path to include does not end in a reference.")
	ErrIncludeSize = fault.Refused("query.include.tooLarge", "The included records are too large for one answer. Ask for a smaller page.")
	WarnTruncated  = fault.Warning("query.include.truncated", "An inverse reference has more than 100 records, and only the first are included. Query them instead.")
)

// include is one step from records to those that a reference, or an inverse one, leads to.
type include struct {
	name string
	// table is set if the reference is in a table's rows.
	table, field *field.Field
	target       *model.View
	further      []*include
}

func (inc *include) slot() int {
	if inc.table != nil {
		return inc.table.Slot
	}
	return inc.field.Slot
}

func readIncludes(call *op.Call, view *model.View, paths []string) (includes []*include, _ error) {
	if len(paths) > MaxIncludes {
		return nil, ErrBadInclude.Msgf("Include lists %d paths at most.", MaxIncludes).At("Include")
	}
	for _, path := range paths {
		hops, err := resolve(call, view, strings.TrimSpace(path))
		if err != nil {
			return nil, refusal(ErrBadInclude, "Include", err)
		}
		level := &includes
		for _, hop := range hops {
			f := hop.Field
			if f.Rows != nil { // A table's rows come with their record anyway.
				continue
			}
			if f.TargetID == "" || hop.View.Linked(f) == nil {
				return nil, ErrBadInclude.Msgf("%s does not end in a reference.", fault.Quote(path)).At("Include")
			}
			if err := mayQuery(call, hop.View.Target(f)); err != nil {
				return nil, err
			}
			i := slices.IndexFunc(*level, func(inc *include) bool { return inc.field == f })
			if i < 0 {
				i, *level = len(*level), append(*level, &include{name: pathOf(hop.View, f), table: f.Owner, field: f, target: hop.View.Linked(f)})
			}
			level = &(*level)[i].further
		}
	}
	return includes, nil
}

// keys returns the ids by which a record's included records are found.
func (inc *include) keys(row model.Row) (ids []uuid.UUID) {
	if inc.field.Back != nil {
		return []uuid.UUID{row.ID()}
	}
	rows := [][]value.Value{row}
	if inc.table != nil {
		rows = row[inc.table.Slot].Rows()
	}
	for _, r := range rows {
		if v := r[inc.field.Slot]; !v.IsNull() && !slices.Contains(ids, v.UUID()) {
			ids = append(ids, v.UUID())
		}
	}
	return ids
}

// appendRecords writes the rows with commas between them. Each step of Include takes one query.
func (r *Reader) appendRecords(ctx context.Context, call *op.Call, dst []byte, view *model.View, rows []model.Row, includes []*include, next Next) ([]byte, error) {
	err := r.writeRecords(ctx, call, view, rows, includes, func(row model.Row, record []byte) {
		if len(dst)+len(record) >= cap(dst) {
			dst = slices.Grow(dst, min(len(record)*len(rows)*9/8, MaxPageBytes))
		}
		if len(dst) > 0 {
			dst = model.Separate(dst)
		}
		dst = next.Extend(append(dst, record...), row)
	})
	return dst, err
}

// writeRecords passes each row's JSON to written, which must copy it.
func (r *Reader) writeRecords(ctx context.Context, call *op.Call, view *model.View, rows []model.Row, includes []*include, written func(model.Row, []byte)) error {
	found := make([]map[uuid.UUID][]byte, len(includes))
	for i, inc := range includes {
		var err error
		if found[i], err = r.included(ctx, call, inc, rows); err != nil {
			return err
		}
	}
	var record []byte
	room := MaxIncludedBytes
	for _, row := range rows {
		if record = view.AppendRecord(record[:0], row); len(includes) > 0 {
			included := []byte{'{'}
			for i, inc := range includes {
				included = append(model.AppendName(model.Separate(included), inc.name), '[')
				for _, key := range inc.keys(row) {
					if room -= len(found[i][key]); room < 0 {
						return ErrIncludeSize
					} else if found[i][key] != nil {
						included = append(model.Separate(included), found[i][key]...)
					}
				}
				included = append(included, ']')
			}
			record = model.Extend(record, "Included", append(included, '}'))
		}
		written(row, record)
	}
	return nil
}

// included returns the JSON of the records that the caller may view, by the keys that lead to them.
func (r *Reader) included(ctx context.Context, call *op.Call, inc *include, owners []model.Row) (map[uuid.UUID][]byte, error) {
	target, back := inc.target, inc.field.Back
	var keys pg.Array
	for _, owner := range owners {
		for _, key := range inc.keys(owner) {
			keys.AddID(key)
		}
	}
	args, keySlot := pg.Args{&keys}, model.SlotID
	visible := target.AllowsSQL(call, entitywire.View, "r", &args)
	sql := ByIDs(target.Definition, target.Whole.SQL) + " AND " + visible
	if back != nil {
		sql = "SELECT " + target.Whole.SQL + " FROM unnest($1::uuid[]) owner (id), LATERAL (SELECT * FROM " + target.Table + " r WHERE " +
			back.SQL("r") + " = owner.id AND r.archived_at IS NULL AND " + visible + " ORDER BY r.number LIMIT " + strconv.Itoa(MaxInverse+1) + ") r"
		keySlot = back.Slot
	}
	var rows []model.Row
	counts, room := map[value.Value]int{}, MaxIncludedBytes
	err := r.run(ctx, call, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(result pgx.Rows) error {
			for room >= 0 && result.Next() {
				row, size, _ := target.Whole.Scan(result.RawValues())
				if counts[row[keySlot]]++; counts[row[keySlot]] <= MaxInverse {
					rows, room = append(rows, row), room-size
				} else if len(call.Warnings) == 0 {
					call.Warn(WarnTruncated.New().At(inc.name))
				}
			}
			return result.Err()
		})
	})
	if err != nil {
		return nil, err
	} else if room < 0 {
		return nil, ErrIncludeSize
	}
	found := map[uuid.UUID][]byte{}
	return found, r.writeRecords(ctx, call, target, rows, inc.further, func(row model.Row, record []byte) {
		key := row[keySlot].UUID()
		if found[key] != nil {
			found[key] = append(found[key], ',')
		}
		found[key] = append(found[key], record...)
	})
}
