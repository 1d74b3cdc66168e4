package comments_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

func tryMerge(c *Client, target Record, sources ...Record) *Answer {
	item := func(r Record) Values { return Values{"Id": r.ID, "RowVersion": r.RowVersion} }
	return c.Post("entity/case/instances/merge", Values{"Target": item(target), "Sources": each(sources, item), "Reason": "The same"})
}

func TestCommentsAndTheirOwners(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ann, cleo := d.ann, d.cleo

	t.Run("a move changes only the owner", func(t *testing.T) {
		source, target := d.open(), d.Create("case", Values{"title": "Target"})
		c := say(cleo, source, Values{"Text": "Misplaced", "Relations": []Values{{"UserId": "ann"}}})
		Equal(t, 403, tryMove(ann, c, target).Status)
		tryMove(d.Client, c, source).Fails(422, "comments.reassign.sameOwner@Target")
		moved := Data[commentwire.Reassigned](tryMove(d.Key("move"), c, target))
		moved.Replayed = true
		Equal(t, moved, Data[commentwire.Reassigned](tryMove(d.Key("move"), c, target)))
		tryMove(d.Client, c, target).Fails(409, "comments.ownerMismatch@Source")

		c.Owner, c.RowVersion = about(target), moved.RowVersion
		Equal(t, c, get(ann, c.ID))
		tryEdit(cleo, c, Values{"Text": "Mine"}).Fails(404, "comments.notFound")
		Equal(t, []string{"Add", "Mention ann", "MoveOut"}, told(cleo, source))
		Equal(t, []string{"MoveIn"}, told(ann, target))
		Equal(t, []string{"Target"}, finds(ann, "misplaced"))
		Equal(t, nil, finds(cleo, "misplaced"))
		for _, item := range all[commentwire.Activity](cleo, "activity"+of(source)) {
			Equal(t, nil, item.Comment)
		}
	})

	t.Run("a merge brings comments and files to the target", func(t *testing.T) {
		one, two, target := d.open(), d.open(), d.Create("case", Values{"client": "cleo", "title": "Kept"})
		first := say(cleo, one, Values{"Text": "Earliest", "FileIds": ids(attach(cleo, one, "proof.txt", ""))})
		say(ann, target, Values{"Text": "Own"})
		say(d.Client, two, Values{"Text": "Confidential", "Roles": []string{"reader"}})
		tryDelete(ann, say(ann, two, Values{"Text": "Gone"})).OK()
		tryMerge(ann, target, one, d.Archive(d.open())).Fails(409, "instances.archive.alreadyArchived@Sources[1]")
		Equal(t, []string{"Own"}, texts(ann, target, ""))

		tryMerge(ann.Key("merge"), target, one, two).OK()
		tryMerge(ann.Key("merge"), target, one, two).OK()
		Equal(t, []string{"Earliest", "Own", "Confidential"}, texts(d.Client, target, "&WithDeleted=true"))
		Equal(t, []string{"Earliest", "Own"}, texts(ann, target, ""))
		Equal(t, []string{""}, texts(d.Client, two, "&WithDeleted=true"))
		Equal(t, []string{"Add", "MoveIn"}, told(ann, target))
		Equal(t, []string{"Add", "MoveOut"}, told(ann, one))
		Equal(t, []string{"Kept"}, finds(cleo, "earliest proof"))
		Equal(t, nil, finds(ann, "confidential"))
		tryDelete(cleo, first).Fails(409, "comments.ownerMismatch@Owner")

		d.TryDelete(d.Read(one)).OK()
		cleo.Get(pathOf(get(cleo, first.ID).Files[0]) + "/download").OK()
	})

	t.Run("an archived owner takes no more, and a deleted one leaves nothing", func(t *testing.T) {
		r := d.open()
		c, spam := say(cleo, r, Values{"Text": "Ephemeral"}), say(cleo, r, Values{"Text": "Spam"})
		quoting := say(ann, d.open(), Values{"Text": "So", "QuotedId": c.ID})
		r = d.Archive(r)
		cleo.Post("comments", on(r, Values{"Text": "More"})).Fails(409, "instances.archived")
		tryEdit(cleo, c, Values{"Text": "Other"}).Fails(409, "instances.archived")
		tryDelete(cleo, c).Fails(409, "instances.archived")
		tryDelete(d.Client, spam).OK()
		Equal(t, []string{"Ephemeral"}, texts(cleo, r, ""))

		d.TryDelete(r).OK()
		d.Get("comments/"+c.ID).Fails(404, "comments.notFound")
		Equal(t, nil, get(ann, quoting.ID).Quote)
		Equal(t, 0, d.DB.Int(`SELECT (SELECT count(*) FROM purlin.comments WHERE owner_id = $1) + (SELECT count(*) FROM purlin.resource_texts WHERE owner_id = $1)`, r.ID))
	})

	t.Run("a change that waited for a merge goes by the new owner", func(t *testing.T) {
		source, target := d.open(), d.open()
		c := say(cleo, source, Values{"Text": "Raced"})
		release := d.DB.Hold(fmt.Sprintf(`SELECT FROM purlin.comments WHERE id = '%s' FOR UPDATE`, c.ID))
		merged := Later(func() *Answer { return tryMerge(ann, target, source) })
		d.DB.AwaitWaiters(1)
		imported := Later(func() *Answer { return d.Do(http.MethodPut, "comments/"+c.ID, on(source, Values{"Text": "Stale"})) })
		d.DB.AwaitWaiters(2)
		release()
		merged().OK()
		imported().Fails(409, "comments.ownerMismatch@Owner")
		Equal(t, []string{"Raced"}, texts(cleo, target, ""))
	})
}
