package attachments_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
	"github.com/purlin/purlin/sdk/wire/usagewire"
)

func capabilities(c *Client) filewire.Capabilities {
	return Data[filewire.Capabilities](c.Get("uploads/capabilities"))
}

func TestSingleUploads(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{MaxFileSize: 1})
	lease := ws.Create("contract", Values{})
	raw := func(name, bytes string) *Answer {
		return ws.Post("attachments?"+ownerOf(lease)+"&Name="+url.QueryEscape(name), bytes)
	}
	for given, want := range map[string]string{`C:\Users\ann\a.txt`: "a.txt", "../../b.txt": "b.txt", "docs/ Zoe\u0308.TXT\u00a0": "Zoë.TXT", strings.Repeat("é", 255): strings.Repeat("é", 255)} {
		Equal(t, want, Data[filewire.Attachment](raw(given, "text")).Name)
	}
	for _, bad := range []string{"", "..", "a\r\nb.txt", "a\x00.txt", "\xff.txt", "a\u202etxt.pdf", strings.Repeat("é", 256)} {
		raw(bad, "text").Fails(422, "filesystem.file.name.invalid@Name")
	}
	raw("full.bin", big[:1<<20]).OK()
	raw("over.bin", big[:1<<20+1]).Fails(413, "filesystem.file.tooLarge")
	tryStart(ws.Client, lease, "over", 1<<20+1).Fails(413, "filesystem.file.tooLarge")

	form := withHeader(ws.Client, "Content-Type", "multipart/form-data; boundary=b")
	part := func(disposition, value string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + value + "\r\n"
	}
	file, fields := part(`name="File"; filename="a.txt"`, "text"), part(`name="OwnerContext"`, "contract")+part(`name="OwnerId"`, lease.ID.String())
	const end, invalid = "--b--\r\n", "filesystem.upload.invalid"
	Equal(t, "text", download(ws.Client, Data[filewire.Attachment](form.Post("attachments", file+fields+end))).Body)
	before := len(listed(ws.Client, ownerOf(lease)))
	form.Post("attachments", fields+file).Fails(400, invalid)
	form.Post("attachments", fields+end).Fails(400, invalid+"@File")
	form.Post("attachments", fields+file+file+end).Fails(400, invalid+"@File")
	form.Post("attachments", file+end).Fails(400, invalid)
	form.Post("attachments", fields+file+part(`name="Name"`, "a.exe")+end).Fails(422, "filesystem.file.type.notAllowed@Name")
	internal, public := part(`name="Roles"`, "configurator"), part(`name="Roles"`, "")
	form.Post("attachments", fields+internal+public+file+end).Fails(400, "request.malformed@Roles").Says("more than once")
	form.Post("attachments?Roles=configurator", fields+file+public+end).Fails(400, "request.malformed@Roles")

	answers := Together(6, func(int) *Answer { return tryUpload(ws.Key("once"), ownerOf(lease), "once.txt", "once") })
	ws.sweepAfter(0)
	Equal(t, []any{map[int]int{200: 6}, before + 1, before + 1},
		[]any{Statuses(answers), len(listed(ws.Client, ownerOf(lease))), ws.DB.Int(`SELECT count(*) FROM purlin.file_parts WHERE number >= 0`)})
}

func TestRulesForTypesOfFile(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	lease := ws.Create("contract", Values{})
	allows := func(want bool, name, declared string) *Answer {
		t.Helper()
		got := tryUpload(ws.Client, ownerOf(lease)+"&MediaType="+url.QueryEscape(declared), name, "x")
		if want {
			return got.OK()
		}
		return got.Fails(422, "filesystem.file.type.notAllowed@Name")
	}
	allows(true, "A.PDF", "Application/PDF; x=1")
	allows(true, "a.tar.gz", "")
	allows(false, "a.png", "text/html")
	for _, name := range []string{"a.exe", "a.pdf.exe", "a.EXE. ", "a.fbd"} {
		allows(false, name, "application/pdf")
	}
	upload(ws.Key("earlier"), ownerOf(lease), "a.tar.gz", "x")
	open, first := start(ws.Client, lease, "open", 0), capabilities(ws.Client)

	ws.Do(http.MethodPut, "admin/file-types/plans", Values{"Extensions": []string{".FBD"}, "MediaTypes": []string{"application/x-fbd"}}).OK()
	ws.Do(http.MethodPut, "admin/file-types/never", Values{"Extensions": []string{"tar.gz", "zip"}}).OK()
	ws.Do(http.MethodPut, "admin/file-types/bad", Values{"Extensions": []string{"a b"}}).Fails(422, "filesystem.rule.invalid@Extensions[0]")
	allows(true, "a.fbd", "application/x-fbd")
	allows(false, "a.fbd", "application/pdf")
	allows(true, "a.gz", "application/gzip")
	now := capabilities(ws.Client)
	Equal(t, map[string]any{"Extension": "tar.gz", "MediaType": "application/gzip", "PolicyVersion": float64(first.FileTypePolicyVersion + 2), "PolicyHash": now.FileTypePolicyHash},
		allows(false, "v1.2.tar.gz", "application/gzip").Errors[0].Metadata)
	Equal(t, true, now.FileTypePolicyHash != first.FileTypePolicyHash)
	Equal(t, true, tryUpload(ws.Key("earlier"), ownerOf(lease), "a.tar.gz", "x").OK().Replayed())

	ws.Post(open+"/complete", nil).Fails(422, "filesystem.file.type.notAllowed@Name")
	rejected := Data[filewire.Upload](tryStart(ws.Client, lease, "open", 0))
	Equal(t, []any{filewire.Rejected, "filesystem.file.type.notAllowed"}, []any{rejected.State, rejected.FailureCode})

	ws.Apply(map[string]string{"entities/contract.yaml": contracts, "file-types.yaml": `[{Key: rest, Extensions: ["*"], MediaTypes: ["*/*"]}]`}).OK()
	allows(true, "a.exe", "application/x-msdownload")
}

func TestTheLifeOfAResumableUpload(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{})
	ann := ws.User("ann")
	lease := ann.Create("contract", Values{})
	state := func(path string) filewire.UploadState { return Data[filewire.Upload](ann.Get(path)).State }

	path := start(ann, lease, "k", 3)
	tryStart(ann, lease, "k", 4).Fails(409, "security.idempotency.keyReuse@Key")
	ws.Get(path).Fails(404, "filesystem.upload.notFound")
	putPart(ws.Client, path, 0, "abc").Fails(404, "filesystem.upload.notFound")
	for _, bad := range []*Answer{putPart(ann, path, 0, "ab"), putPart(ann, path, 0, "abcd"), putPart(ann, path, 1, "abc"), putPart(ann, path, -1, "abc")} {
		bad.Fails(400, "filesystem.upload.part.invalid")
	}
	for range 2 { // Each part renews the lease, up to the end of its life.
		ws.sweepAfter(23 * time.Hour)
		putPart(ann, path, 0, "abc").OK()
	}
	Equal(t, 0, len(listed(ann, ownerOf(lease))))
	ws.skip(2 * time.Hour)
	ann.Post(path+"/complete", nil).Fails(409, "filesystem.upload.expired")

	successors := map[string]bool{}
	for _, a := range Together(4, func(int) *Answer { return tryStart(ann, lease, "k", 3) }) {
		successors["uploads/"+Data[filewire.Upload](a).ID.String()] = true
	}
	next := start(ann, lease, "k", 3)
	Equal(t, []any{map[string]bool{next: true}, filewire.Expired, filewire.Uploading}, []any{successors, state(path), state(next)})
	putPart(ann, next, 0, "abc").OK()
	ann.Post(next+"/complete", Values{"Sha256": digest("xyz")}).Fails(422, "filesystem.upload.checksumMismatch@Sha256")
	next = start(ann, lease, "k", 3)
	putPart(ann, next, 0, "xyz").OK()
	Equal(t, map[int]int{200: 4}, Statuses(Together(4, func(int) *Answer { return ann.Post(next+"/complete", Values{"Sha256": digest("xyz")}) })))
	files := listed(ann, ownerOf(lease))
	Equal(t, []any{1, files[0].ID}, []any{len(files), Data[filewire.Upload](tryStart(ann, lease, "k", 3)).AttachmentID})
	putPart(ann, next, 0, "abc").Fails(409, "filesystem.upload.ended")
	ann.Do(http.MethodDelete, next, nil).Fails(409, "filesystem.upload.ended")

	aborted := start(ann, lease, "aborted", 3)
	ann.Do(http.MethodDelete, aborted, nil).OK()
	putPart(ann, aborted, 0, "abc").Fails(409, "filesystem.upload.aborted")
	Equal(t, []any{aborted, filewire.Aborted}, []any{start(ann, lease, "aborted", 3), state(aborted)})

	idle := start(ann, lease, "idle", 3)
	ws.sweepAfter(day)
	Equal(t, filewire.Expired, state(idle))
	late := start(ann, lease, "late", 0)
	ws.TryDelete(ws.Archive(lease)).OK()
	ann.Post(late+"/complete", nil).Fails(404, "resources.notFound")
}

func TestOneActorsUploadsAreLimited(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann := ws.User("ann")
	lease := ann.Create("contract", Values{})
	const full = "filesystem.upload.activeLimitReached"
	Equal(t, map[int]int{200: attachments.MaxUploads, 429: 4}, Statuses(Together(attachments.MaxUploads+4, func(i int) *Answer { return tryStart(ann, lease, fmt.Sprint(i), 10) })))
	refusal, room := tryStart(ann, lease, "more", 10).Fails(429, full), capabilities(ann)
	Equal(t, []any{"5", 80.0, 8, 5}, []any{refusal.Header.Get("Retry-After"), refusal.Errors[0].Metadata["ReservedBytes"], room.ActiveUploads, room.RetryAfterSeconds})
	open := Data[wire.Page[filewire.Upload]](ann.Get("uploads")).Items
	tryStart(ann, lease, open[0].Key, 10).OK()
	ann.Do(http.MethodDelete, "uploads/"+open[0].ID.String(), nil).OK()
	tryStart(ann, lease, "more", 10).OK()

	for i := range room.MaxReservedBytes / room.MaxFileSize {
		Equal(t, int(room.MaxFileSize/content.PartSize), len(Data[filewire.Upload](tryStart(ws.Client, lease, fmt.Sprint(i), int(room.MaxFileSize))).Missing))
	}
	tryStart(ws.Client, lease, "more", 1).Fails(429, full)
}

func TestFilesCountAsStorage(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{Dir: t.TempDir()})
	count := func(c *Client) usagewire.Measure {
		return Data[usagewire.Usage](c.Post("admin/usage/count", nil)).Storage
	}
	lease := ws.Create("contract", Values{})
	capped := ws.Another(func(o *host.Options) { o.Usage.MaxStorage = count(ws.Client).Used + 2<<20 }).Client
	const full = "usage.storage.limitReached"
	tryStart(capped, lease, "large", 3<<20).Fails(422, full)
	tryUpload(capped, ownerOf(lease), "large.bin", big[:3<<20]).Fails(422, full)
	upload(capped.Key("small"), ownerOf(lease), "small.txt", "small")
	begun := start(capped, lease, "begun", 0)

	large := upload(ws.Client, ownerOf(lease), "large.bin", big[:3<<20])
	Equal(t, 3<<20+5, count(capped).Parts["Files"])
	tryUpload(capped, ownerOf(lease), "a.txt", "a").Fails(422, full)
	upload(capped.Key("small"), ownerOf(lease), "small.txt", "small")
	capped.Post(begun+"/complete", nil).OK()
	capped.Do(http.MethodDelete, "admin/"+pathOf(remove(capped, large)), nil).OK()
	Equal(t, 5, count(capped).Parts["Files"])
	upload(capped, ownerOf(lease), "a.txt", "a")
}
