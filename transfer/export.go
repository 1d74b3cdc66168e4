package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"sync"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/spool"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
)

// MaxExport is about the most bytes in an export.
const MaxExport = 8 << 30

// spoolChunk is how many bytes of rows are spooled at once.
const spoolChunk = 64 << 10

// ErrExportTooLarge reports more.
var ErrExportTooLarge = fault.TooLarge("export.tooLarge", "An export holds 8 GiB at most. Use a filter, or select fewer fields.")

func (m *Module) exportOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "records.export", Method: http.MethodPost, Path: "entity/{key}/export", Access: op.SignedIn, Serves: true,
		Summary: "Get every record that a query matches, as a CSV, XLSX or JSON Lines file",
		Errors: []*fault.Code{
			model.ErrNoDefinition, model.ErrUnknownField, query.ErrBadFilter, query.ErrBadSort, sheet.ErrTooLargeForWorkbook, ErrExportTooLarge, ErrTooMany,
		},
	}, func(_ context.Context, call *op.Call, req transferwire.ExportRequest) (none wire.None, _ error) {
		if req.Format = cmp.Or(req.Format, transferwire.CSV); !slices.Contains(req.Format.Enum(), req.Format) {
			return none, strictjson.ErrMalformed.Msgf("Format must be one of %s.", fault.Choices(req.Format.Enum())).At("Format")
		} else if req.Labels && req.Format == transferwire.JSONLines {
			return none, strictjson.ErrMalformed.Msgf("JSON Lines has keys, and no Labels.").At("Labels")
		}
		call.Serve = func(w http.ResponseWriter, r *http.Request) error { return m.export(r.Context(), call, req, w) }
		return none, nil
	})
}

// export reads the records into a spool as fast as the database gives them, and sends them from there. So a
// slow reader holds no connection, snapshot or lock.
func (m *Module) export(ctx context.Context, call *op.Call, req transferwire.ExportRequest, w http.ResponseWriter) error {
	leave, err := m.admit(call)
	if err != nil {
		return err
	}
	defer leave()
	rows := spool.New(m.dir)
	defer rows.Close()
	var reader sync.WaitGroup
	defer reader.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reader.Go(func() { rows.End(m.spoolRecords(ctx, call, req, rows)) })
	if req.Format == transferwire.XLSX { // What a workbook cannot hold must be known before its first byte.
		reader.Wait()
	}

	w.Header().Set("Content-Type", sheet.MediaTypes[req.Format])
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": call.Param("key") + sheet.Extensions[req.Format]}))
	for file, spooled := sheet.NewWriter(req.Format, w), sheet.NewUnpacker(rows.Follow()); ; {
		row, err := spooled.Next()
		if err == io.EOF { //nolint:errorlint // A failure may wrap an EOF.
			return file.Close()
		} else if err != nil {
			return err
		}
		if err := file.Write(row.Cells); err != nil {
			return err
		}
	}
}

func (m *Module) spoolRecords(ctx context.Context, call *op.Call, req transferwire.ExportRequest, to *spool.File) (final error) {
	select {
	case m.reading <- struct{}{}:
		defer func() { <-m.reading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	audited := false
	err := call.Piece(ctx, "", nil, func(call *op.Call) error {
		l, err := newLayout(call, req)
		if err == nil && !audited {
			err = m.dispatcher.Runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error { return call.Audit(tx, "export.Start", l.view.ID, req) })
		}
		if audited = audited || err == nil; err != nil {
			return err
		}
		if err = m.spoolLayout(ctx, l, to); to.Size() > 0 { // Rows may have left, so there is no other try.
			final, err = err, nil
		}
		return err
	})
	return errors.Join(err, final)
}

func (m *Module) spoolLayout(ctx context.Context, l *layout, to *spool.File) error {
	var packed []byte
	number := 0
	add := func(cells []sheet.Cell) (err error) {
		if number++; l.format == transferwire.XLSX {
			err = sheet.FitsWorkbook(number, cells)
		}
		if packed = sheet.Pack(packed, number, cells); len(packed) < spoolChunk || err != nil {
			return err
		} else if to.Size() > MaxExport {
			return ErrExportTooLarge
		}
		_, err = to.Write(packed)
		packed = packed[:0]
		return err
	}
	var err error
	if l.format != transferwire.JSONLines {
		err = add(l.header())
	}
	if err == nil {
		err = m.reader.Export(ctx, l.query, func(row model.Row, more []value.Value) error { return add(l.cells(row, more)) })
	}
	if err == nil {
		_, err = to.Write(packed)
	}
	return err
}
