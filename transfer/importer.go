package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/spool"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
)

// The limits of an import.
const (
	// PieceRows is the most rows that commit together, and pieceBytes about their largest size.
	PieceRows  = 1000
	pieceBytes = 4 << 20
	// MaxErrors is how many errors the result lists.
	MaxErrors   = 1000
	previewRows = 20
)

// importer is one import.
type importer struct {
	*Module
	call *op.Call
	req  transferwire.ImportRequest
	// view is that of the latest piece.
	view  *model.View
	zone  *time.Location
	table *sheet.Table
	// columns holds one for each header, and used those that are read.
	columns, used []*column
	// match is the column of MatchOn, or nil.
	match   *column
	repeats []repeat
	// kin is set if rows may refer to each other.
	kin    *kin
	result transferwire.ImportResult
}

// entry is a row, and its place among the table's rows.
type entry struct {
	sheet.Row
	index int
}

// prepare reads the whole file, so that what is wrong with it as a whole is known before anything is written.
func (im *importer) prepare(ctx context.Context, file *spool.File) (err error) {
	names := newHeaders(im.call, im.view, im.req.Mapping)
	im.table, err = sheet.Read(ctx, file, sheet.Options{
		Encoding: im.req.Encoding, Separator: im.req.Separator, Sheet: im.req.Sheet, HeaderRow: im.req.HeaderRow, LastRow: im.req.LastRow,
		Knows: names.knows, Dir: im.dir,
	})
	if err == nil {
		err = im.withColumns(im.mapColumns(ctx, names))
	}
	if err == nil {
		err = im.survey(ctx)
	}
	if err == nil {
		err = im.findRepeats(ctx)
	}
	if err == nil {
		err = im.findKin(ctx)
	}
	if err != nil {
		return err
	}
	im.result = transferwire.ImportResult{Rows: im.table.Rows, DryRun: im.req.DryRun, File: im.table.File}
	for _, c := range im.columns {
		im.result.Columns = append(im.result.Columns, c.Column)
	}
	if im.req.DryRun {
		im.call.Key = nil // It stores nothing, so the key stays free.
		return nil
	}
	_, err = im.call.Begin(ctx, func(tx *txn.Tx) error {
		return im.call.Audit(tx, "import.Start", im.view.ID, struct {
			transferwire.ImportRequest
			Rows int
		}{im.req, im.table.Rows})
	})
	return err
}

// each visits the rows in the order of the file.
func (im *importer) each(ctx context.Context, visit func(entry) error) error {
	index := -1
	return im.table.Each(ctx, func(row sheet.Row) error { index++; return visit(entry{row, index}) })
}

// run saves the rows piece by piece. Its error is a fault that says how far it came.
func (im *importer) run(ctx context.Context, report func(transferwire.Report) error) error {
	var rows []entry
	size := 0
	flush := func() error {
		if len(rows) == 0 {
			return nil
		}
		problems, err := im.savePiece(ctx, rows)
		if rows, size = rows[:0], 0; err != nil {
			return err
		}
		return report(transferwire.Report{Progress: im.result.Progress, Errors: problems})
	}
	add := func(row entry) error {
		if rows, size = append(rows, row), size+row.Size; len(rows) < PieceRows && size < pieceBytes {
			return nil
		}
		return flush()
	}
	err := report(transferwire.Report{Progress: im.result.Progress})
	if err == nil && im.kin != nil {
		err = im.kin.each(im.table, add, flush)
	} else if err == nil {
		err = im.each(ctx, add)
	}
	if err == nil {
		err = flush()
	}
	if err != nil {
		return im.dispatcher.Explain(ctx, im.call, err).Clone().With("Done", im.result.Done)
	}
	slices.SortStableFunc(im.result.Errors, func(a, b transferwire.RowError) int { return a.Row - b.Row })
	im.call.Replayed = im.result.Rows > 0 && im.result.Resumed == im.result.Rows
	return nil
}

func (im *importer) savePiece(ctx context.Context, rows []entry) (problems []transferwire.RowError, _ error) {
	name := ""
	if !im.req.DryRun {
		name = fmt.Sprint(im.result.Done)
	}
	// Where the header is, and the order of rows, depend on the definition. If they changed, the key is refused.
	content := make([]byte, 0, 8*len(rows))
	for _, row := range rows {
		content = fmt.Append(content, row.Number, " ")
	}
	err := im.call.Piece(ctx, name, content, func(call *op.Call) error {
		if err := im.rebind(call); err != nil {
			return err
		}
		drafts, err := im.draft(ctx, call, rows)
		if err != nil {
			return err
		}
		request := im.request(call, drafts)
		request.Mode, request.Source, request.Quiet, request.Rehearsal = save.Each, wire.SourceImport, im.req.Quiet, im.req.DryRun
		results, err := im.pipeline.Save(ctx, call, request)
		if err == nil {
			problems = im.count(drafts, results, call.Replayed)
		}
		return err
	})
	return problems, err
}

// count adds a piece to the result, and returns its errors.
func (im *importer) count(drafts []draft, results []save.Result, replayed bool) (problems []transferwire.RowError) {
	total := &im.result
	counts := map[entitywire.Outcome]*int{
		entitywire.Created: &total.Created, entitywire.Updated: &total.Updated, entitywire.Unchanged: &total.Unchanged,
		entitywire.ArchivedMatch: &total.Archived, entitywire.Refused: &total.Refused,
	}
	for i, r := range results {
		row := drafts[i].row
		if *counts[r.Outcome]++; im.kin != nil {
			im.kin.saved(row.index, r.ID, im.req.DryRun && r.Outcome == entitywire.Created)
		}
		for _, problem := range r.Problems {
			if replayed {
				problem = save.Retell(im.view, problem)
			}
			problems = append(problems, transferwire.RowError{Row: row.Number, Column: im.headerOf(problem.Field), Problem: problem})
		}
		if im.req.DryRun && len(total.Preview) < previewRows {
			total.Preview = append(total.Preview, transferwire.PreviewRow{Row: row.Number, Outcome: r.Outcome, Values: drafts[i].valuesFor(im.view, nil)})
		}
	}
	if total.Done += len(results); replayed {
		total.Resumed += len(results)
	}
	total.Errors = append(total.Errors, problems[:min(len(problems), MaxErrors-len(total.Errors))]...)
	return problems
}

// headerOf finds the column that a problem's field, such as "total.Amount" or "lines[2].qty", came from.
func (im *importer) headerOf(path string) string {
	key, _, _ := strings.Cut(strings.ReplaceAll(path, "[", "."), ".")
	header := ""
	for _, c := range im.used {
		if c.Field == path {
			return c.Header
		} else if c.key == key {
			header = cmp.Or(header, c.Header)
		}
	}
	return header
}
