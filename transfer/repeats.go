package transfer

import (
	"bufio"
	"context"
	"encoding/binary"
	"hash/maphash"
	"io"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/spool"
	"github.com/purlin/purlin/transfer/sheet"
)

// keysAtOnce is about how many keys are in memory while repeats are looked for.
const keysAtOnce = 200_000

// repeat marks the rows that have, in some columns, the values of an earlier row.
type repeat struct {
	columns []*column
	code    *fault.Code
	marks   []byte
}

func (r repeat) has(index int) bool { return r.marks[index/8]>>(index%8)&1 != 0 }

func repeated(columns []*column, code *fault.Code) *fault.Error {
	labels := model.List(columns, func(c *column) string { return c.field.Label() })
	return code.Msgf("An earlier row has this %s.", strings.ReplaceAll(labels, ", ", " and ")).At(columns[0].Field)
}

// findRepeats looks at MatchOn, or a later row would overwrite an earlier one, and differently on each run.
// A dry run also looks at the unique fields, since the indexes never see its rows.
func (im *importer) findRepeats(ctx context.Context) error {
	if im.match != nil {
		im.repeats = []repeat{{columns: []*column{im.match}, code: ErrRow}}
	}
	for _, index := range im.view.Indexes {
		columns := slices.DeleteFunc(slices.Clone(im.used), func(c *column) bool { return !slices.Contains(index.Fields, c.valued()) })
		if im.req.DryRun && index.Unique && len(columns) == len(index.Fields) && !slices.Contains(columns, im.match) {
			im.repeats = append(im.repeats, repeat{columns: columns, code: save.ErrDuplicate})
		}
	}
	for i := range im.repeats {
		if err := im.mark(ctx, &im.repeats[i]); err != nil {
			return err
		}
	}
	return nil
}

// digest stands for the key of a row. It is zero if the row has none.
type digest [16]byte

// mark spools a digest for each row, and then compares one share of them at a time.
func (im *importer) mark(ctx context.Context, r *repeat) error {
	digests := spool.New(im.dir)
	defer digests.Close()
	to, seeds := bufio.NewWriterSize(digests, spoolChunk), [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	var key []byte
	err := im.each(ctx, func(row entry) error {
		var d digest
		if key = im.appendKey(key[:0], r.columns, row); len(key) > 0 {
			binary.LittleEndian.PutUint64(d[:], maphash.Bytes(seeds[0], key))
			binary.LittleEndian.PutUint64(d[8:], maphash.Bytes(seeds[1], key))
		}
		_, err := to.Write(d[:])
		return err
	})
	if err == nil {
		err = to.Flush()
	}
	r.marks = make([]byte, im.table.Rows/8+1)
	shares, seen := uint32(im.table.Rows/keysAtOnce+1), map[digest]struct{}{}
	for share := uint32(0); share < shares && err == nil; share, err = share+1, ctx.Err() {
		clear(seen)
		var d digest
		for index, from := 0, bufio.NewReaderSize(digests.From(0), spoolChunk); index < im.table.Rows; index++ {
			if _, err := io.ReadFull(from, d[:]); err != nil {
				return err
			} else if d == (digest{}) || binary.LittleEndian.Uint32(d[:])%shares != share {
				continue
			}
			if _, again := seen[d]; again {
				r.marks[index/8] |= 1 << (index % 8)
			}
			seen[d] = struct{}{}
		}
	}
	return err
}

// appendKey writes a row's values in some columns, the same for each spelling. It gives nothing if one is empty or wrong.
func (im *importer) appendKey(key []byte, columns []*column, row entry) []byte {
	for _, c := range columns {
		cell := im.table.Cell(row.Row, c.place)
		if cell.IsBlank() || cell.Kind == sheet.Broken {
			return nil
		} else if c.points(cell) {
			key = append(append(key, c.textOf(cell)...), 0)
			continue
		}
		encoded, err := im.convert(c, cell)
		if err != nil {
			return nil
		}
		v, problem := c.valued().Parse(encoded)
		if problem != nil {
			return nil
		}
		key = append(v.AppendText(key, 0), 0)
	}
	return key
}
