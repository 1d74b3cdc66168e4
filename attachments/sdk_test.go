package attachments_test

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/attachments/storage"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

var (
	files     = sdk.Attachments
	errBroken = errors.New("the line broke")
)

// line is a client's connection, which counts parts and breaks as it is told to.
type line struct {
	http.Transport
	parts atomic.Int64
	// lostAnswers is how many of the next answers do not arrive, and cutAfter how many bytes of each download do.
	lostAnswers atomic.Int64
	cutAfter    int64
}

func (l *line) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPut {
		l.parts.Add(1)
	}
	response, err := l.Transport.RoundTrip(r)
	switch {
	case err != nil:
	case l.lostAnswers.Add(-1) >= 0:
		return nil, errors.Join(errBroken, response.Body.Close())
	case l.cutAfter > 0 && strings.HasSuffix(r.URL.Path, "/download"):
		response.Body = struct {
			io.Reader
			io.Closer
		}{breaking(response.Body, l.cutAfter), response.Body}
	}
	return response, err
}

func breaking(r io.Reader, after int64) io.Reader {
	return io.MultiReader(io.LimitReader(r, after), iotest.ErrReader(errBroken))
}

// stream cannot seek.
func stream(bytes string) io.Reader { return io.MultiReader(strings.NewReader(bytes)) }

func over(t *testing.T, c *Client) (context.Context, *line) {
	l := &line{}
	t.Cleanup(l.CloseIdleConnections)
	return sdk.WithClient(t.Context(), &sdk.Client{URL: c.URL, Token: c.Token, HTTP: &http.Client{Transport: l}}), l
}

func TestTheClient(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ws := newTimed(t, attachments.Options{Dir: dir})
	ctx, connection := over(t, ws.Client)
	from, to := resourceOf(ws.Create("contract", Values{})), resourceOf(ws.Create("contract", Values{}))

	place := sdk.AttachTo(from, "a & b+c.png")
	place.Roles = []string{"admin", "configurator"}
	connection.lostAnswers.Store(1)
	file := must(files.Upload(ctx, place, stream(picture(t, 9, 9))))
	Equal(t, []any{[]filewire.Attachment{file}, place.Name, place.Roles}, []any{must(files.List(ctx, from, filewire.ListRequest{})).Items, file.Name, file.Roles})
	Equal(t, "\xff\xd8", string(must(files.Thumbnail(ctx, file.ID, 64))[:2]))
	file = must(files.Update(ctx, file.ID, filewire.UpdateRequest{RowVersion: file.RowVersion, Roles: new([]string)}))
	file = must(files.Restore(ctx, must(files.Delete(ctx, must(files.Reassign(ctx, file, to))))))
	Equal(t, []any{to, 0, file}, []any{*file.Owner, len(file.Roles), must(files.Get(ctx, file.ID))})

	id := uuid.New()
	Equal(t, digest(big), must(files.Upsert(ctx, id, sdk.AttachTo(from, "big.bin"), stream(big))).SHA256)
	Equal(t, 0, connection.parts.Load())
	_, err := files.Upload(ctx, sdk.AttachTo(from, "big.exe"), stream(big[:content.PartSize]))
	Equal(t, true, sdk.HasCode(err, "filesystem.file.type.notAllowed"))
	_, err = files.Upload(ctx, sdk.AttachTo(from, "half.bin"), breaking(stream(big), content.PartSize+2))
	Equal(t, []any{true, 1}, []any{errors.Is(err, errBroken), len(must(files.List(ctx, from, filewire.ListRequest{})).Items)})

	connection.cutAfter = 3<<20 + 1
	opened := must(files.Download(ctx, id))
	defer opened.Close()
	Equal(t, true, string(must(io.ReadAll(opened))) == big)
	must(files.Upsert(ctx, id, sdk.AttachTo(from, "big.bin"), stream(big[:storage.BlockSize+9])))
	must(opened.Seek(1, io.SeekStart))
	_, err = io.ReadAll(opened)
	Equal(t, true, sdk.HasCode(err, "filesystem.file.changed"))

	connection.cutAfter = 0
	Equal(t, nil, iotest.TestReader(must(files.Download(ctx, must(files.Upload(ctx, sdk.AttachTo(to, "a.txt"), stream("digits"))).ID)), []byte("digits")))
	var part string
	Equal(t, nil, ws.DB.QueryRow(ctx, `SELECT id::text FROM purlin.file_parts WHERE size = $1`, storage.BlockSize+9).Scan(&part))
	inFolder(t, dir).overwrite(t, part, big[:storage.BlockSize]+"corrupted")
	good, err := io.ReadAll(must(files.Download(ctx, id)))
	Equal(t, []bool{true, true}, []bool{strings.HasPrefix(big, string(good)), sdk.HasCode(err, corrupt)})
}

func TestTheClientResumes(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ctx, connection := over(t, ws.Client)
	place := sdk.AttachTo(resourceOf(ws.Create("contract", Values{})), "big.bin")
	send := func(key string, body io.Reader) (filewire.Attachment, error) {
		return files.UploadResumable(ctx, sdk.Source{Key: key, Size: int64(len(big)), Placement: place, Body: body})
	}
	_, err := send("k", breaking(stream(big), content.PartSize+1))
	open := must(files.OpenUploads(ctx))
	Equal(t, []any{true, []int{1}}, []any{errors.Is(err, errBroken), open[0].Missing})
	file := must(send("k", stream(big)))
	Equal(t, []any{digest(big), int64(2), filewire.Published}, []any{file.SHA256, connection.parts.Load(), must(files.GetUpload(ctx, open[0].ID)).State})
	Equal(t, file, must(send("k", iotest.ErrReader(errBroken))))

	// A file that has changed since the first attempt is never joined with what that sent.
	putPart(ws.Client, "uploads/"+Data[filewire.Upload](ws.Post("uploads", filewire.StartRequest{Key: "changed", Size: int64(len(big)), Placement: place})).ID.String(), 1, "older").OK()
	Equal(t, digest(big), must(files.Upload(sdk.WithKey(ctx, "changed"), place, strings.NewReader(big))).SHA256)

	unreadable := struct {
		io.Reader
		io.Seeker
	}{iotest.ErrReader(errBroken), strings.NewReader(big)}
	_, err = files.Upload(ctx, place, unreadable)
	Equal(t, []any{true, 0}, []any{errors.Is(err, errBroken), len(must(files.OpenUploads(ctx)))})
}

func TestABatchOfUploads(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ctx, _ := over(t, ws.Client)
	lease := ws.Create("contract", Values{})
	for i := range attachments.MaxUploads - 3 {
		start(ws.Client, lease, fmt.Sprint("busy", i), 1)
	}
	sources := func() (all []sdk.Source) {
		for i := range 12 {
			all = append(all, sdk.Source{Key: fmt.Sprint(i), Size: int64(i), Placement: sdk.AttachTo(resourceOf(lease), "a.bin"), Body: stream(big[:i])})
		}
		all[1].Name, all[2].Size, all[3].Size = "a.exe", 1, 4
		return all
	}
	outcomes := func(results []sdk.Uploaded) (all []string) {
		for i, r := range results {
			switch refusal, refused := errors.AsType[*sdk.Error](r.Err); {
			case refused:
				all = append(all, fmt.Sprint(i, " ", refusal.Problems[0].Code))
			case r.Err != nil || r.Attachment.SHA256 != digest(big[:i]):
				all = append(all, fmt.Sprint(i, " ", r.Err))
			}
		}
		return all
	}
	first := sources()
	first[11].Body = iotest.ErrReader(errBroken)
	const notAllowed, aborted = "1 filesystem.file.type.notAllowed", " filesystem.upload.aborted"
	Equal(t, []string{notAllowed, fmt.Sprint("2 ", sdk.ErrSourceSize), fmt.Sprint("3 ", sdk.ErrSourceSize), fmt.Sprint("11 ", errBroken)},
		outcomes(must(files.UploadBatch(sdk.WithKey(ctx, "ignored"), first, sdk.MaxUploadConcurrency))))
	Equal(t, attachments.MaxUploads-2, must(files.Capabilities(ctx)).ActiveUploads)
	Equal(t, []string{notAllowed, "2" + aborted, "3" + aborted}, outcomes(must(files.UploadBatch(ctx, sources(), 0))))
	Equal(t, 9, len(listed(ws.Client, ownerOf(lease))))
	_, err := files.UploadBatch(ctx, slices.Repeat(first[:1], sdk.MaxUploadBatch+1), 0)
	Equal(t, true, err != nil)
}

func TestFunctions(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "testdata/app", map[string]string{"entities/contract.yaml": contracts})).OK()
	ann, bob := ws.User("ann"), ws.User("bob")
	lease := ann.Create("contract", Values{})

	args := Values{"ID": lease.ID, "Size": len(big)}
	ann.Key("make").Post("commands/make", args).Fails(422, "functions.failed")
	made := Data[[]filewire.Attachment](ann.Key("make").Post("commands/make", args))
	Equal(t, made, listed(ann, ownerOf(lease)))
	large := Values{"ID": made[1].ID, "Size": len(big)}
	Equal(t, []string{"ann", digest(big), digest(big)}, []string{*made[1].CreatedBy, made[1].SHA256, Data[string](ann.Post("commands/hash", large))})
	bob.Post("commands/hash", large).Fails(404, noFile)
	ann.Post("commands/beyond", large).Fails(400, "request.rangeInvalid")

	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	must(archive.Create("inside.txt"))
	Equal(t, nil, archive.Close())
	Equal(t, "inside.txt", Data[string](ann.Post("commands/unzip", Values{"ID": upload(ann, ownerOf(lease), "a.zip", packed.String()).ID, "Size": 0})))
	Equal(t, "signed", download(ann, filewire.Attachment{ID: Data[uuid.UUID](ann.Post("commands/sign", args))}).OK().Body)

	room := Data[filewire.Capabilities](bob.Post("commands/migrate", args))
	imported := listed(ann, ownerOf(lease))[3:]
	Equal(t, []any{attachments.MaxSystemUploads, int(attachments.FunctionIdleLease.Seconds()), (*string)(nil), "ann"},
		[]any{room.MaxActiveUploads, room.IdleSeconds, imported[0].CreatedBy, *imported[1].CreatedBy})
}
