package functions

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// ErrNoRevision reports a number that no revision has.
var ErrNoRevision = fault.NotFound("project.revision.notFound", "There is no such revision, or it is no longer kept.")

func (m *Module) revisionOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "project.draft", Method: http.MethodGet, Path: "admin/project/draft", Access: op.Configurators,
			Summary: "Get the draft: the newest revision of the source",
		}, func(ctx context.Context, call *op.Call, _ wire.None) (functionwire.Draft, error) {
			return m.readDraft(ctx, call)
		}),
		op.Transactional(op.Spec{
			Name: "project.saveDraft", Method: http.MethodPut, Path: "admin/project/draft", Access: op.Configurators, MaxBody: section.MaxBody,
			Summary: "Save the source as a new revision, without building it", Errors: []*fault.Code{op.ErrRowVersionRequired, op.ErrStaleRowVersion, build.ErrFailed},
		}, saveDraft),
		op.Read(op.Spec{
			Name: "project.revisions", Method: http.MethodGet, Path: "admin/project/revisions", Access: op.Configurators,
			Summary: "List the revisions, newest first", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
		}, m.listRevisions),
		op.Read(op.Spec{
			Name: "project.revision", Method: http.MethodGet, Path: "admin/project/revisions/{id}", Access: op.Configurators,
			Summary: "Get a revision with its source, by its number", Errors: []*fault.Code{ErrNoRevision},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (functionwire.RevisionSource, error) {
			return m.namedRevision(ctx, call)
		}),
	}
}

// ownFiles returns a request's source as it is stored.
func ownFiles(files map[string]string) (map[string]string, error) {
	files = maps.Clone(files)
	delete(files, build.SchemaFile) // A workspace keeps a copy only for its editor.
	return files, build.CheckPaths(files)
}

// withoutTests returns the files that a build is made from. A revision keeps the tests for its editor.
func withoutTests(files map[string]string) map[string]string {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "_test.go") })
	return files
}

// addRevision makes the files the draft, unless they are that already.
func addRevision(ctx context.Context, db pg.Querier, call *op.Call, files map[string]string) error {
	_, err := db.Exec(ctx, `
		WITH next AS (
			UPDATE purlin.project SET draft = draft + 1, draft_digest = $3 WHERE draft_digest <> $3 RETURNING draft
		)
		INSERT INTO purlin.revisions (number, created_at, created_by, digest, files) SELECT draft, $1, $2, $4, $5 FROM next`,
		call.Now, call.Caller.ID, build.Source{Files: files}.FilesDigest(), build.Source{Files: withoutTests(files)}.FilesDigest(), files)
	return err
}

func saveDraft(ctx context.Context, call *op.Call, tx *txn.Tx, req functionwire.SaveDraftRequest) (draft functionwire.Draft, _ error) {
	var before int64
	if err := tx.DB().QueryRow(ctx, `SELECT draft FROM purlin.project FOR NO KEY UPDATE`).Scan(&before); err != nil {
		return draft, err
	}
	if stale := op.CheckRowVersion(req.RowVersion, rowVersion(before)); stale != nil {
		return draft, stale
	}
	files, err := ownFiles(req.Files)
	if err == nil {
		err = addRevision(ctx, tx.DB(), call, files)
	}
	if err != nil {
		return draft, err
	}
	draft.Revision, err = scanRevision(call, tx.DB().QueryRow(ctx, `SELECT `+revisionColumns+` FROM purlin.revisions ORDER BY number DESC LIMIT 1`))
	if draft.RowVersion = rowVersion(draft.Number); err != nil || draft.Number == before {
		return draft, err
	}
	return draft, call.Audit(tx, "revision.Create", draft.RowVersion, draft.Revision)
}

func rowVersion(number int64) string { return strconv.FormatInt(number, 10) }

const revisionColumns = `number, created_at, created_by, digest`

func scanRevision(call *op.Call, row pgx.Row, more ...any) (r functionwire.Revision, err error) {
	var digest string
	err = row.Scan(append([]any{&r.Number, &r.CreatedAt, &r.CreatedBy, &digest}, more...)...)
	current := part.In(call.Config)
	r.CreatedAt, r.Active = r.CreatedAt.UTC(), current != nil && current.filesDigest == digest
	return r, err
}

func (m *Module) readDraft(ctx context.Context, call *op.Call) (draft functionwire.Draft, err error) {
	row := m.pool.QueryRow(ctx, `SELECT `+revisionColumns+`, files FROM purlin.revisions ORDER BY number DESC LIMIT 1`)
	if draft.Revision, err = scanRevision(call, row, &draft.Files); errors.Is(err, pgx.ErrNoRows) {
		draft.Files, err = map[string]string{}, nil
	}
	draft.RowVersion = rowVersion(draft.Number)
	return draft, err
}

func (m *Module) namedRevision(ctx context.Context, call *op.Call) (r functionwire.RevisionSource, err error) {
	number, err := strconv.ParseInt(call.Param("id"), 10, 64)
	if err != nil {
		return r, ErrNoRevision
	}
	row := m.pool.QueryRow(ctx, `SELECT `+revisionColumns+`, files FROM purlin.revisions WHERE number = $1`, number)
	if r.Revision, err = scanRevision(call, row, &r.Files); errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoRevision
	}
	return r, err
}

func (m *Module) listRevisions(ctx context.Context, call *op.Call, req wire.PageRequest) (page wire.Page[functionwire.Revision], err error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	before, err := op.Before(req.Cursor)
	if err != nil {
		return page, err
	}
	rows, _ := m.pool.Query(ctx, `SELECT `+revisionColumns+` FROM purlin.revisions WHERE number < $1 ORDER BY number DESC LIMIT $2`, before, limit+1)
	revisions, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (functionwire.Revision, error) { return scanRevision(call, row) })
	return op.PageOf(revisions, limit, func(r functionwire.Revision) string { return rowVersion(r.Number) }), err
}
