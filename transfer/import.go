package transfer

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/spool"
	"github.com/purlin/purlin/internal/zones"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
)

// MaxFile is the most bytes in a file that is imported.
const MaxFile = 1 << 30

func (m *Module) importOperation() *op.Operation {
	return op.Batched(op.Spec{
		Name: "records.import", Method: http.MethodPost, Path: "entity/{key}/import", Access: op.SignedIn, Streams: true, MaxBody: MaxFile,
		Summary: "Create or change records from a CSV, XLSX or JSON file, which is the body",
		Events:  "The event progress follows each piece, with its counts and errors. The last is result, with the envelope of the answer.",
		Errors: []*fault.Code{
			model.ErrNoDefinition, sheet.ErrUnreadable, sheet.ErrAmbiguous, sheet.ErrTooLarge, sheet.ErrBadSetting, ErrColumn, ErrChanged, ErrTooMany,
		},
	}, m.importFile)
}

// upload is the body of an import, and then its answer: the file is gone by the time that a handler could run again.
type upload struct {
	file  *spool.File
	leave func()

	taken  bool
	result transferwire.ImportResult
	err    error
}

func (u *upload) close() {
	u.file.Close()
	u.leave()
}

func (m *Module) importFile(ctx context.Context, call *op.Call, req transferwire.ImportRequest) (none transferwire.ImportResult, _ error) {
	if err := call.ConfirmNow(); err != nil {
		return none, err
	}
	im, err := m.newImporter(call, req)
	if err != nil {
		return none, err
	}
	u, err := op.Receive(call, func(body io.Reader) (u *upload, checksum any, err error) {
		u = &upload{file: spool.New(m.dir)}
		if u.leave, err = m.admit(call); err != nil {
			return nil, nil, err
		}
		hash := sha256.New()
		if err = copyFile(io.MultiWriter(u.file, hash), body, call.Header.Get("Content-Type")); err != nil {
			u.close()
		}
		return u, hash.Sum(nil), err
	})
	if err != nil {
		return none, err
	} else if !u.taken {
		u.taken = true
		u.result, u.err = im.answer(ctx, u)
	}
	return u.result, u.err
}

// copyFile takes the whole body, or the only part of a form.
func copyFile(to io.Writer, body io.Reader, contentType string) error {
	kind, parameters, _ := mime.ParseMediaType(contentType)
	if kind != "multipart/form-data" {
		_, err := io.Copy(to, body)
		return err
	}
	form := multipart.NewReader(bufio.NewReaderSize(body, spoolChunk), parameters["boundary"])
	part, err := form.NextPart()
	if err == nil {
		_, err = io.Copy(to, part)
	}
	if _, ours := errors.AsType[*fs.PathError](err); ours || fault.From(err) != nil {
		return err
	} else if _, end := form.NextPart(); err != nil || end != io.EOF { //nolint:errorlint // Only a clean end is not wrapped.
		return sheet.ErrUnreadable.Msgf("The form is not whole, or has more than the file. Settings go into the query string.")
	}
	_, err = io.Copy(io.Discard, body) // Until the body has ended, its deadline holds.
	return err
}

// newImporter checks all that needs no file.
func (m *Module) newImporter(call *op.Call, req transferwire.ImportRequest) (*importer, error) {
	view, err := viewOf(call)
	if err != nil {
		return nil, err
	}
	zone, isZone := zones.Load(req.TimeZone)
	if req.TimeZone == "" {
		zone, isZone = view.Catalog.Settings.Zone, true
	}
	bad := sheet.ErrBadSetting.Msgf
	switch {
	case !view.Grants(call, entitywire.Create) && (req.MatchOn == "" || !view.Grants(call, entitywire.Update)):
		return nil, view.Forbidden(entitywire.Create)
	case req.Quiet && !op.Administrators.Allows(call.Caller):
		return nil, op.ErrForbidden.Msgf("Only administrators may keep an import from starting triggers and webhooks.").At("Quiet")
	case !isZone:
		return nil, bad("%s is no time zone, such as Europe/Berlin.", fault.Quote(req.TimeZone)).At("TimeZone")
	case !slices.Contains([]string{"", ".", ","}, req.DecimalSeparator):
		return nil, bad("DecimalSeparator is a point or a comma.").At("DecimalSeparator")
	case req.DateOrder != "" && !slices.Contains(req.DateOrder.Enum(), req.DateOrder):
		return nil, bad("DateOrder must be one of %s.", fault.Choices(req.DateOrder.Enum())).At("DateOrder")
	case req.FirstYear != 0 && (req.FirstYear < 1000 || req.FirstYear > 9900):
		return nil, bad("FirstYear is a year of four digits, such as 1950.").At("FirstYear")
	case req.HeaderRow < 0:
		return nil, bad("HeaderRow counts from 1.").At("HeaderRow")
	case req.LastRow != 0 && req.LastRow <= req.HeaderRow:
		return nil, bad("LastRow is the number of a row below the header.").At("LastRow")
	}
	return &importer{Module: m, call: call, req: req, view: view, zone: zone}, nil
}

// answer closes the upload, or leaves that to the stream that it sets.
func (im *importer) answer(ctx context.Context, u *upload) (transferwire.ImportResult, error) {
	streams := false
	end := func() {
		if u.close(); im.table != nil {
			im.table.Close()
		}
	}
	defer func() {
		if !streams {
			end()
		}
	}()
	err := im.prepare(ctx, u.file)
	if streams = err == nil && im.call.WantsStream(); streams {
		im.call.Stream = func(ctx context.Context, send func([]byte) error) error {
			defer end()
			return im.stream(ctx, send)
		}
	} else if err == nil {
		err = im.run(ctx, func(transferwire.Report) error { return nil })
	}
	return im.result, err
}

func (im *importer) stream(ctx context.Context, send func([]byte) error) error {
	tolerant := jsontext.AllowInvalidUTF8(true) // A message may quote anything.
	event := func(name string, data any) error {
		encoded, err := json.Marshal(data, tolerant)
		if err != nil {
			return err
		}
		return send(fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, encoded))
	}
	err := im.run(ctx, func(report transferwire.Report) error { return event(transferwire.ProgressEvent, report) })
	if ctx.Err() != nil { // With no result, the sender knows to resume.
		return ctx.Err()
	}
	ending := transferwire.Ending{Status: http.StatusOK, Envelope: wire.Envelope{Success: err == nil}}
	if failure := fault.From(err); failure != nil {
		ending.Status, ending.Errors = failure.Status, failure.Problems
	} else if ending.Data, err = json.Marshal(im.result, tolerant); err != nil {
		return err
	}
	return event(transferwire.ResultEvent, ending)
}
