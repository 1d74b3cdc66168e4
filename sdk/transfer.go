package sdk

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

// ImportOptions says how to import a file.
type ImportOptions struct {
	transferwire.ImportRequest
	// Progress, if set, is told of each piece and all its errors. A function is told once, at the end.
	// After a broken connection the counts start again, and the errors come again.
	Progress func(transferwire.Report)
}

// Import is [Import] for this definition.
func (e *Entity[T]) Import(ctx context.Context, file io.Reader, options ImportOptions) (transferwire.ImportResult, error) {
	return Import(ctx, e.key, file, options)
}

// Export is [Export] for this definition.
func (e *Entity[T]) Export(ctx context.Context, request transferwire.ExportRequest) (io.ReadCloser, error) {
	return Export(ctx, e.key, request)
}

// Import saves the rows of a CSV, XLSX or JSON file as records of a definition. A refused row is no error of the call.
//
// The same call under the same [WithKey] goes on where an earlier one stopped. If the file can seek, as an [os.File]
// can, a client does so by itself after a broken connection. A function's file must be under 64 MiB.
func Import(ctx context.Context, entity string, file io.Reader, options ImportOptions) (result transferwire.ImportResult, _ error) {
	path, err := withQuery("entity/"+url.PathEscape(entity)+"/import", options.ImportRequest)
	if err != nil {
		return result, err
	}
	var data []byte
	s := scopeOf(ctx)
	if s.invocation == nil {
		if err = s.checkClient(); err == nil {
			data, err = s.client.sendImport(ctx, cmp.Or(s.key, uuid.NewString()), path, file, options.Progress)
		}
	} else if data, err = io.ReadAll(io.LimitReader(file, link.MaxMessage+1)); err == nil {
		data, err = exchange(ctx, http.MethodPost, path, data)
	}
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	if err == nil && s.invocation != nil && options.Progress != nil {
		options.Progress(transferwire.Report{Progress: result.Progress, Errors: result.Errors})
	}
	return result, err
}

func (c *Client) sendImport(ctx context.Context, key, path string, file io.Reader, progress func(transferwire.Report)) (data []byte, _ error) {
	send := func(body io.Reader) error {
		header := http.Header{"Content-Type": {"application/octet-stream"}, "Accept": {"text/event-stream"}, wire.KeyHeader: {key}}
		response, err := c.do(ctx, http.MethodPost, path, io.NopCloser(body), header)
		if err != nil {
			return err
		} else if response.Header.Get("Content-Type") != "text/event-stream" {
			data, err = c.unwrap(response)
			return err
		}
		defer func() { _ = response.Body.Close() }()
		data, err = followImport(response.Body, progress)
		return err
	}
	size, seeks := remaining(file)
	whole, readsAt := file.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !seeks || !readsAt {
		err := send(file)
		return data, err
	}
	start, err := whole.Seek(0, io.SeekCurrent)
	if err == nil { // Each try has a reader of its own, since an abandoned one may still be read.
		err = retry(ctx, func() error { return send(io.NewSectionReader(whole, start, size)) })
	}
	return data, err
}

func followImport(events io.Reader, progress func(transferwire.Report)) ([]byte, error) {
	event := ""
	for lines := bufio.NewReader(events); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return nil, fmt.Errorf("the import broke off: %w", errors.Join(io.ErrUnexpectedEOF, err))
		}
		var report transferwire.Report
		var ending transferwire.Ending
		switch name, data, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": ")); {
		case string(name) == "event":
			event = string(data)
		case string(name) != "data":
		case event == transferwire.ResultEvent:
			if err := json.Unmarshal(data, &ending); err != nil || ending.Success {
				return ending.Data, err
			}
			return nil, &Error{Status: ending.Status, Problems: ending.Errors}
		case event == transferwire.ProgressEvent && progress != nil:
			if err := json.Unmarshal(data, &report); err != nil {
				return nil, err
			}
			progress(report)
		}
	}
}

// Export gives the records that a query matches as a file, which the caller must close. One that breaks
// off ends in an error, and never in [io.EOF]. A function can be given 32 MiB at most.
func Export(ctx context.Context, entity string, request transferwire.ExportRequest) (file io.ReadCloser, _ error) {
	body, err := json.Marshal(request)
	if err == nil {
		err = insist(ctx, func() (err error) {
			file, err = fetchWith(ctx, http.MethodPost, "entity/"+url.PathEscape(entity)+"/export", body)
			return err
		})
	}
	return file, err
}
