package attachments_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func TestAnAttachmentFollowsItsRecord(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann, bob := ws.User("ann"), ws.User("bob")
	lease := ann.Create("contract", Values{"title": "Lease"})
	file := upload(ann, ownerOf(lease), "Übersicht.png", picture(t, 2, 2))
	refused := func(c *Client, status int, code string) {
		for _, path := range []string{"", "/download", "/thumbnail"} {
			c.Get(pathOf(file)+path).Fails(status, code)
		}
	}
	refused(ann.WithToken(""), 401, "auth.required")
	refused(bob, 404, noFile)
	bob.Get("attachments?"+ownerOf(lease)).Fails(404, "resources.notFound")
	tryUpload(bob, ownerOf(lease), "a.txt", "a").Fails(404, "resources.notFound")

	lease = ann.Update(lease, Values{"shared": true})
	download(bob, file).OK()
	Equal(t, []filewire.Attachment{file}, listed(bob, ownerOf(lease)))
	Equal(t, []string{"Lease"}, found(bob, "ubersicht"))
	tryUpload(bob, ownerOf(lease), "a.txt", "a").Fails(403, "security.forbidden")
	tryChange(bob, file, Values{"Name": "mine.png"}).Fails(403, "security.forbidden")
	bob.Do(http.MethodDelete, pathOf(file), Values{"RowVersion": file.RowVersion}).Fails(403, "security.forbidden")

	lease = ann.Update(lease, Values{"shared": false})
	refused(bob, 404, noFile)

	upload(ann.Key("once"), ownerOf(lease), "a.txt", "a")
	ws.Archive(lease)
	download(ann, file).OK()
	tryUpload(ann.Key("new"), ownerOf(lease), "a.txt", "a").Fails(409, "instances.archived")
	Equal(t, true, tryUpload(ann.Key("once"), ownerOf(lease), "a.txt", "a").OK().Replayed())
	tryUpload(ann.Key("once"), ownerOf(lease), "a.txt", "b").Fails(409, "security.idempotency.keyReuse")
}

func TestAnInternalFileIsForItsRoles(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann, bob := ws.User("ann", "configurator"), ws.User("bob")
	lease := ann.Create("contract", Values{"title": "Lease", "shared": true})
	secret, later := upload(ann, ownerOf(lease)+"&Roles=configurator", "doubts.txt", "doubts"), upload(ann, ownerOf(lease), "worries.txt", "worries")
	later = Data[filewire.Attachment](tryChange(ann, later, Values{"Roles": []string{"configurator"}}))
	for _, file := range []filewire.Attachment{secret, later} {
		download(ann, file).OK()
		download(bob, file).Fails(404, noFile)
		Equal(t, [][]string{{"Lease"}, nil}, [][]string{found(ann, file.Name[:5]), found(bob, file.Name[:5])})
		Equal(t, false, strings.Contains(bob.Get("events").OK().Body+bob.Get("activity?"+ownerOf(lease)).OK().Body, file.Name))
	}
	Equal(t, []any{0, false}, []any{len(listed(bob, ownerOf(lease))), strings.Contains(bob.Get("events").Body, secret.ID.String())})
	ann.TryUpdate(lease, Values{"scan": secret.ID}).Fails(422, unavailable+"@scan").Says("internal")
	tryUpload(bob, ownerOf(bob.Create("contract", Values{}))+"&Roles=configurator", "a.txt", "a").Fails(422, "resources.roles.invalid@Roles")

	upload(ann, ownerOf(lease)+"&Upsert=true&Id="+secret.ID.String(), "doubts.txt", "more doubts")
	download(bob, secret).Fails(404, noFile)
	later = Data[filewire.Attachment](tryChange(ann, later, Values{"Roles": []string{}}))
	download(bob, later).OK()
	ann.Update(lease, Values{"scan": later.ID})
	tryChange(ann, later, Values{"Roles": []string{"configurator"}}).Fails(409, "filesystem.file.inUse")
	ws.Post("comments", Values{"Owner": resourceOf(lease), "Text": "Internal", "Roles": []string{"configurator"}, "FileIds": []uuid.UUID{later.ID}}).Fails(409, "filesystem.file.inUse")
}

func TestRenameDeleteRestoreAndPurge(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{})
	lease := ws.Create("contract", Values{"title": "Lease"})
	first := upload(ws.Client, ownerOf(lease), "draft.txt", "text")
	tryChange(ws.Client, first, Values{"Name": "draft.exe"}).Fails(422, "filesystem.file.type.notAllowed@Name")
	file := Data[filewire.Attachment](tryChange(ws.Client, first, Values{"Name": "final.txt"}))
	tryChange(ws.Client, first, Values{"Name": "late.txt"}).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	Equal(t, [][]string{nil, {"Lease"}}, [][]string{found(ws.Client, "draft"), found(ws.Client, "final")})
	ws.Do(http.MethodDelete, "admin/"+pathOf(file), nil).Fails(409, "filesystem.file.stillNeeded")

	file = remove(ws.Client, file)
	download(ws.Client, file).Fails(404, noFile)
	ws.TryUpdate(lease, Values{"scan": file.ID}).Fails(422, unavailable+"@scan")
	Equal(t, [][]string{nil, nil, {"final.txt"}}, [][]string{found(ws.Client, "final"), names(ws.Client, ownerOf(lease)), names(ws.Client, ownerOf(lease)+"&Deleted=true")})
	ws.sweepAfter(29 * day)
	file = Data[filewire.Attachment](ws.Post(pathOf(file)+"/restore", Values{"RowVersion": file.RowVersion}))
	ws.sweepAfter(2*day, day)
	Equal(t, "text", download(ws.Client, file).OK().Body)

	var types []string
	for _, event := range ws.Feed("", "Types=attachment.Add,attachment.Update,attachment.Delete,attachment.Restore").Items {
		types = append(types, event.Type)
	}
	Equal(t, []string{filewire.Added, filewire.Updated, filewire.Deleted, filewire.Restored}, types)

	ws.Do(http.MethodDelete, "admin/"+pathOf(remove(ws.Client, file)), nil).OK()
	ws.Get(pathOf(file)).Fails(404, noFile)
	ws.sweepAfter(day, day)
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM purlin.file_parts`))
}

func TestUpsert(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann, lease := ws.User("ann"), ws.Archive(ws.Create("contract", Values{}))
	same := "&Upsert=true&Id=" + uuid.NewString()
	imported := ownerOf(lease) + same + "&SourceCreatedBy=ann&SourceCreatedAt=2020-01-02T03:04:05%2B01:00"
	file := upload(ws.Client, imported, "old.txt", "one")
	Equal(t, []any{"ann", "2020-01-02T02:04:05Z"}, []any{*file.CreatedBy, file.CreatedAt.Format(time.RFC3339)})
	Equal(t, file, upload(ws.Client, imported, "old.txt", "one"))
	download(ann, file).Fails(404, noFile) // Being its author grants nothing.

	next := upload(ws.Client, ownerOf(lease)+same, "old.txt", "two")
	Equal(t, []any{file.ID, "ann", file.CreatedAt, "two"}, []any{next.ID, *next.CreatedBy, next.CreatedAt, download(ws.Client, file).OK().Body})
	ws.Get(pathOf(file)+"/download?Sha256="+file.SHA256).Fails(409, "filesystem.file.changed")
	ws.TryRestore(lease).OK()
	earlier := listed(ws.Client, ownerOf(lease)+"&Deleted=true")[0]
	ws.Post(pathOf(earlier)+"/restore", Values{"RowVersion": earlier.RowVersion}).OK()
	Equal(t, "one", download(ws.Client, earlier).OK().Body)

	own := ownerOf(ann.Create("contract", Values{}))
	tryUpload(ann, own+same, "a.txt", "a").Fails(409, "filesystem.file.duplicate@Id")
	tryUpload(ann, own+"&Id="+file.ID.String(), "a.txt", "a").Fails(409, "filesystem.file.duplicate")
	tryUpload(ann, own+same+"&SourceCreatedBy=ann", "a.txt", "a").Fails(403, "security.forbidden")
	tryUpload(ws.Client, own+same+"&SourceCreatedBy=nobody", "a.txt", "a").Fails(422, "filesystem.source.invalid@SourceCreatedBy")
	tryUpload(ws.Client, own+same+"&SourceCreatedAt=2999-01-01T00:00:00Z", "a.txt", "a").Fails(422, "resources.sourceTime.invalid@SourceCreatedAt")

	raced := own + "&Upsert=true&Id=" + uuid.NewString()
	Equal(t, map[int]int{200: 6}, Statuses(Together(6, func(i int) *Answer { return tryUpload(ann, raced, "a.txt", fmt.Sprint(i)) })))
	Equal(t, []int{1, 5}, []int{len(listed(ann, own)), len(listed(ann, own+"&Deleted=true"))})
	page := Data[wire.Page[filewire.Attachment]](ann.Get("attachments?" + own + "&Deleted=true&Limit=3"))
	Equal(t, listed(ann, own+"&Deleted=true"), append(page.Items, listed(ann, own+"&Deleted=true&Cursor="+*page.NextCursor)...))
}

func TestReassign(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann, bob := ws.User("ann"), ws.User("bob")
	from, to := ann.Create("contract", Values{"title": "From", "shared": true}), ann.Create("contract", Values{"title": "To"})
	move := func(c *Client, file filewire.Attachment, from, to Record) *Answer {
		return c.Post(pathOf(file)+"/reassign", filewire.ReassignRequest{RowVersion: file.RowVersion, Source: resourceOf(from), Target: resourceOf(to)})
	}
	file := upload(ann, ownerOf(from), "Plän.txt", "plan")
	const parts = `SELECT count(*) FROM purlin.file_parts WHERE size IS NOT NULL`
	move(bob, file, from, bob.Create("contract", Values{})).Fails(403, "security.forbidden")
	move(ann, file, from, ws.Create("contract", Values{})).Fails(404, "resources.notFound")
	move(ann, file, from, from).Fails(400, "filesystem.reassign.sameOwner")
	move(ann, file, to, from).Fails(409, "filesystem.reassign.sourceMismatch")
	twin := upload(ann, ownerOf(to), "PLA\u0308N.TXT", "twin")
	move(ann, file, from, to).Fails(409, "filesystem.reassign.nameConflict")
	remove(ann, twin)
	replacing := Data[filewire.Upload](ann.Post("uploads", Values{"Key": "k", "Size": 1, "Name": "a.txt", "OwnerContext": "contract", "OwnerId": from.ID, "Id": file.ID, "Upsert": true}))
	move(ann, file, from, to).Fails(409, "filesystem.reassign.uploadActive")
	ann.Do(http.MethodDelete, "uploads/"+replacing.ID.String(), nil).OK()

	before, moved := ws.DB.Int(parts), Data[filewire.Attachment](move(ann.Key("move"), file, from, to))
	Equal(t, true, move(ann.Key("move"), file, from, to).OK().Replayed())
	want := file
	want.Owner, want.RowVersion = new(resourceOf(to)), moved.RowVersion
	Equal(t, []any{want, before, "plan", []string{"To"}}, []any{moved, ws.DB.Int(parts), download(ann, file).Body, found(ann, "plan")})
	download(bob, file).Fails(404, noFile)
	move(ann, file, to, from).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	to = ann.Update(to, Values{"annexes": []Values{{"Values": Values{"file": file.ID}}}})
	move(ann, moved, to, from).Fails(409, "filesystem.reassign.inUse")

	crossing := []filewire.Attachment{upload(ann, ownerOf(from), "east.txt", "e"), upload(ann, ownerOf(to), "west.txt", "w")}
	Equal(t, map[int]int{200: 2, 409: 6}, Statuses(Together(8, func(i int) *Answer {
		return move(ann, crossing[i%2], []Record{from, to}[i%2], []Record{to, from}[i%2])
	})))
}
