package comments_test

import (
	"net/http"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func ids(files ...filewire.Attachment) []uuid.UUID {
	return each(files, func(f filewire.Attachment) uuid.UUID { return f.ID })
}

func TestLinkedFiles(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ann, cleo := d.ann, d.cleo

	t.Run("are attachments of the owner that the author sees", func(t *testing.T) {
		r := d.open()
		b, a, internal, foreign := attach(cleo, r, "b.txt", ""), attach(cleo, r, "a.txt", ""), attach(ann, r, "c.txt", "&Roles=agent"), attach(cleo, d.open(), "d.txt", "")
		cleo.Post("comments", on(r, Values{"FileIds": append(ids(a, internal, foreign), uuid.New())})).
			Fails(422, "comments.file.invalid@FileIds[1]", "comments.file.invalid@FileIds[2]", "comments.file.invalid@FileIds[3]")
		c := say(cleo, r, Values{"FileIds": ids(a, b, a)})
		Equal(t, []filewire.Attachment{a, b}, c.Files)
		tryEdit(cleo, c, Values{"FileIds": []string{}}).Fails(422, "comments.text.invalid@Text")

		gone := Data[filewire.Attachment](cleo.Do(http.MethodDelete, pathOf(a), Values{"RowVersion": a.RowVersion}))
		c = edit(cleo, c, Values{"Text": "Here", "FileIds": ids(b)})
		Equal(t, ids(b), c.FileIDs)
		inspected := get(d.Client, c.ID)
		Equal(t, ids(b, a), inspected.FileIDs)
		Equal(t, []string{"b.txt"}, fileNames(inspected))
		cleo.Post(pathOf(a)+"/restore", Values{"RowVersion": gone.RowVersion}).OK()
		Equal(t, []string{"b.txt", "a.txt"}, fileNames(get(cleo, c.ID)))

		tryDelete(cleo, c).OK()
		cleo.Get(pathOf(a) + "/download").OK()
		Equal(t, 0, len(get(cleo, say(ann, r, Values{"Text": "Open", "FileIds": ids(internal)}).ID).FileIDs))
	})

	t.Run("of an internal note become internal", func(t *testing.T) {
		r := d.Create("case", Values{"client": "cleo", "title": "Filed"})
		linked, shown, later := attach(ann, r, "audit.txt", ""), attach(ann, r, "image.txt", ""), attach(ann, r, "later.txt", "")
		answer := ann.Post("comments", on(r, Values{"Text": "![](" + filewire.ImageScheme + shown.ID.String() + ")", "Roles": agents, "FileIds": ids(linked)}))
		Equal(t, []string{"comments.file.restricted", "comments.file.restricted"}, warnings(answer))
		note := Data[comment](answer)
		Equal(t, agents, note.Files[0].Roles)
		public := say(ann, r, Values{"FileIds": ids(later)})
		Equal(t, []string{"later.txt"}, fileNames(get(cleo, public.ID)))
		public = edit(ann, public, Values{"Roles": agents})
		for _, f := range []filewire.Attachment{linked, shown, later} {
			cleo.Get(pathOf(f)+"/download").Fails(404, "filesystem.file.notFound")
			ann.Get(pathOf(f) + "/download").OK()
		}
		Equal(t, nil, all[filewire.Attachment](cleo, "attachments"+of(r)))
		Equal(t, nil, all[commentwire.Activity](cleo, "activity"+of(r)+"&Types=comment,attachment"))
		Equal(t, nil, finds(cleo, "audit"))
		Equal(t, []string{"Filed"}, finds(ann, "audit"))

		// Only the file's own Roles share it again.
		edit(ann, public, Values{"Roles": []string{}})
		cleo.Get(pathOf(later)).Fails(404, "filesystem.file.notFound")
		ann.Do(http.MethodPatch, pathOf(linked), Values{"RowVersion": note.Files[0].RowVersion, "Roles": []string{}}).OK()
		edit(ann, note, Values{"Text": "Shared"})
		cleo.Get(pathOf(linked)).OK()
	})

	t.Run("lose only roles, and only to one who may change them", func(t *testing.T) {
		r, carl := d.open(), d.User("carl", "critic")
		open, two, other := attach(d.Client, r, "a.txt", ""), attach(d.Client, r, "b.txt", "&Roles=agent,reader"), attach(d.Client, r, "c.txt", "&Roles=reader")
		Equal(t, 403, carl.Post("comments", on(r, Values{"Roles": []string{"critic"}, "FileIds": ids(open)})).Status)
		d.Post("comments", on(r, Values{"Roles": agents, "FileIds": ids(open, other)})).Fails(422, "filesystem.file.otherRoles")
		cleo.Get(pathOf(open)).OK()
		Equal(t, agents, say(ann, r, Values{"Roles": []string{"agent", "critic"}, "FileIds": ids(two)}).Files[0].Roles)
		d.Update(r, Values{"scan": open.ID})
		ann.Post("comments", on(r, Values{"Roles": agents, "FileIds": ids(open)})).Fails(409, "filesystem.file.inUse")
	})

	t.Run("stay with their owner when the comment moves", func(t *testing.T) {
		source, target := d.Create("case", Values{}), d.open()
		f := attach(ann, source, "a.txt", "")
		c := say(ann, source, Values{"Text": "Moved", "FileIds": ids(f)})
		tryMove(d.Client, c, target).OK()
		Equal(t, []string{"a.txt"}, fileNames(edit(ann, get(ann, c.ID), Values{"FileIds": ids(f)})))
		Equal(t, 0, len(get(cleo, c.ID).FileIDs))
		ann.Post(pathOf(f)+"/reassign", Values{"RowVersion": f.RowVersion, "Source": about(source), "Target": about(target)}).OK()
		Equal(t, []string{"a.txt"}, fileNames(get(cleo, c.ID)))
	})
}
