package comments_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/purlin/purlin/comments"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

func TestComments(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ann, cleo, sam := d.ann, d.cleo, d.sam

	t.Run("are edited by their author, and leave a tombstone", func(t *testing.T) {
		r := d.open()
		first := say(cleo, r, Values{"Text": "It is **broken**.\n\n<b>Again</b>"})
		Equal(t, first, get(ann, first.ID))
		Equal(t, "cleo", first.CreatedBy)
		Equal(t, ann.Get("comments"+of(r)).OK().Body, ann.Get("comments?OwnerContext="+r.Entity+"&OwnerId="+r.ID.String()).Body)
		Equal(t, true, strings.HasPrefix(first.Excerpt, "It is broken."))
		Equal(t, first, edit(cleo, first, Values{"Text": first.Text}))

		tryEdit(ann, first, Values{"Text": "No"}).Fails(403, "comments.notAuthor")
		tryDelete(ann, first).Fails(403, "comments.notAuthor")
		second := edit(cleo, first, Values{"Text": "It works"})
		Equal(t, []string{"It works", "cleo"}, []string{second.Text, second.EditedBy})
		tryEdit(cleo, first, Values{"Text": "Late"}).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
		tryDelete(cleo, first).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
		tryDelete(cleo, comment{ID: first.ID, RowVersion: second.RowVersion, Owner: about(d.open())}).Fails(409, "comments.ownerMismatch@Owner")
		Equal(t, 400, tryDelete(cleo, comment{ID: first.ID}).Status)

		gone := Data[comment](tryDelete(d.Client, second))
		Equal(t, []string{"", "", "cleo", "owner"}, []string{gone.Text, gone.Excerpt, gone.CreatedBy, gone.DeletedBy})
		cleo.Get("comments/"+first.ID).Fails(404, "comments.notFound")
		tryEdit(cleo, gone, Values{"Text": "Back"}).Fails(409, "comments.deleted")
		Equal(t, nil, texts(cleo, r, ""))
		Equal(t, []string{""}, texts(cleo, r, "&WithDeleted=true"))
		Equal(t, []string{"Add", "Update", "Delete"}, told(cleo, r))
		for _, path := range []string{"events?Limit=1000", "activity" + of(r)} {
			Equal(t, false, strings.Contains(ann.Get(path).OK().Body, "broken"))
		}
	})

	t.Run("follow the access to their owner", func(t *testing.T) {
		r, rita := d.open(), d.User("rita", "reader")
		c := Data[comment](cleo.Key("hello").Post("comments", on(r, Values{"Text": "Hello"})))
		Equal(t, c, Data[comment](cleo.Key("hello").Post("comments", on(r, Values{"Text": "Hello"}))))
		Equal(t, []string{"Hello"}, texts(rita, r, ""))
		Equal(t, 403, rita.Post("comments", on(r, Values{"Text": "Me too"})).Status)

		d.Update(r, Values{"client": nil})
		for _, stranger := range []*Client{sam, cleo} {
			stranger.Get("comments"+of(r)+"&Count=true").Fails(404, "resources.notFound")
			stranger.Get("activity"+of(r)).Fails(404, "resources.notFound")
			stranger.Post("comments", on(r, Values{"Text": "Hi"})).Fails(404, "resources.notFound")
			stranger.Get("comments/"+c.ID).Fails(404, "comments.notFound")
			tryEdit(stranger, c, Values{}).Fails(404, "comments.notFound")
			tryDelete(stranger, c).Fails(404, "comments.notFound")
			Equal(t, nil, told(stranger, r))
			Equal(t, nil, counts(stranger, r))
		}
		replay := cleo.Key("hello").Post("comments", on(r, Values{"Text": "Hello"}))
		Equal(t, comment{ID: c.ID, RowVersion: c.RowVersion}, Data[comment](replay))
		Equal(t, []string{"security.resultWithheld"}, warnings(replay))
	})

	t.Run("that are internal show nowhere else", func(t *testing.T) {
		r := d.Create("case", Values{"client": "cleo", "title": "Noted"})
		note := say(ann, r, Values{"Text": "A *difficult* client", "Roles": agents})
		reply := say(ann, r, Values{"Text": "Gladly", "QuotedId": note.ID, "Relations": []Values{{"CommentId": note.ID}}})
		Equal(t, "A difficult client", reply.Quote.Excerpt)
		shown := get(cleo, reply.ID)
		Equal(t, true, shown.Quote == nil && len(shown.Relations) == 0)
		cleo.Get("comments/"+note.ID).Fails(404, "comments.notFound")
		cleo.Post("comments", on(r, Values{"Text": "?", "QuotedId": note.ID})).Fails(422, "comments.quote.invalid@QuotedId")
		cleo.Post("comments", on(r, Values{"Text": "?", "Roles": agents})).Fails(422, "resources.roles.invalid@Roles")
		Equal(t, []int64{1, 2}, append(counts(cleo, r), counts(ann, r)...))
		page := Data[wire.Page[comment]](cleo.Get("comments" + of(r) + "&Count=true&Limit=1&NewestFirst=true"))
		Equal(t, true, *page.TotalCount == 1 && page.NextCursor == nil)
		Equal(t, []string{"Add"}, told(cleo, r))
		Equal(t, nil, finds(cleo, "difficult"))
		Equal(t, []string{"Noted"}, finds(ann, "noted diffic"))

		Equal(t, []string{"Noted"}, finds(cleo, "gladly"))
		reply = edit(ann, reply, Values{"Roles": agents})
		Equal(t, []string{"Add", "Update"}, told(cleo, r)) // So a mirror learns to drop it.
		Equal(t, nil, finds(cleo, "gladly"))
		tryDelete(ann, reply).OK()
		Equal(t, nil, texts(cleo, r, "&WithDeleted=true"))
		Equal(t, nil, all[commentwire.Activity](cleo, "activity"+of(r)+"&Types=comment"))
		Equal(t, nil, finds(ann, "gladly"))

		edit(ann, note, Values{"Roles": []string{}, "Text": "A valued client"})
		Equal(t, []string{"A valued client"}, texts(cleo, r, ""))
		Equal(t, nil, finds(ann, "difficult"))
	})

	t.Run("keep the relations that an editor cannot see", func(t *testing.T) {
		r, other := d.open(), d.open()
		quoted := say(ann, other, Values{"Text": "Elsewhere"})
		c := say(cleo, r, Values{"Text": "See", "QuotedId": quoted.ID, "Relations": []Values{{"Resource": about(other), "Label": " duplicate "}, {"UserId": "ann"}}})
		tryDelete(ann, quoted).OK()
		Equal(t, &commentwire.Quote{ID: quoted.ID, Owner: about(other), CreatedAt: quoted.CreatedAt, CreatedBy: "ann", Deleted: true}, get(cleo, c.ID).Quote)

		d.Update(other, Values{"client": nil})
		tryEdit(cleo, c, Values{"Relations": c.Relations}).Fails(422, "comments.relation.invalid@Relations[1]")
		c = edit(cleo, c, Values{"Relations": []Values{}})
		Equal(t, true, c.Quote == nil && len(c.Relations) == 0)
		Equal(t, []commentwire.Relation{{Resource: about(other), Label: "duplicate"}}, get(ann, c.ID).Relations)
	})

	t.Run("tell a mentioned user once, if they can see it", func(t *testing.T) {
		r, both := d.open(), []Values{{"UserId": "cleo"}, {"UserId": "sam"}, {"UserId": "owner"}}
		live := cleo.Listen("Types=comment.Mention")
		defer live.Close()
		answer := ann.Post("comments", on(r, Values{"Text": "Look", "Roles": agents, "Relations": both}))
		Equal(t, []string{"comments.mention.notTold", "comments.mention.notTold"}, warnings(answer))
		c := edit(ann, Data[comment](answer), Values{"Text": "Look here", "Relations": both})
		c = edit(ann, c, Values{"Roles": []string{}})
		Equal(t, []string{"Add", "Mention owner", "Update", "Update", "Mention cleo"}, told(ann, r))
		Equal(t, fmt.Sprintf(`{"CommentId":%q,"RowVersion":%q,"UserId":"cleo"}`, c.ID, c.RowVersion), string(live.Next().Data))
	})

	t.Run("are refused for bad content", func(t *testing.T) {
		r := d.open()
		for problem, body := range map[string]Values{
			"comments.text.invalid@Text":                   {"Text": " \n"},
			"comments.quote.invalid@QuotedId":              {"Text": "x", "QuotedId": "none"},
			"comments.relation.invalid@Relations":          {"Text": "x", "Relations": slices.Repeat([]Values{{"UserId": "ann"}}, comments.MaxRelations+1)},
			"comments.relation.invalid@Relations[0]":       {"Text": "x", "Relations": []Values{{"UserId": "nobody"}}},
			"comments.relation.invalid@Relations[1]":       {"Text": "x", "Relations": []Values{{"UserId": "ann"}, {"UserId": "ann", "Resource": about(r)}}},
			"comments.relation.invalid@Relations[0].Label": {"Text": "x", "Relations": []Values{{"UserId": "ann", "Label": "a\nb"}}},
			"comments.file.invalid@FileIds":                {"FileIds": make([]uuid.UUID, comments.MaxFiles+1)},
			"resources.roles.invalid@Roles":                {"Text": "x", "Roles": []string{"agent", "none"}},
		} {
			ann.Post("comments", on(r, body)).Fails(422, problem)
		}
		for _, body := range []Values{{"Text": "a\x00"}, {"Text": "x", "QuotedId": "\x00"}, {"Text": "x", "Relations": []Values{{"UserId": "\x00"}}}} {
			Equal(t, 400, ann.Post("comments", on(r, body)).Status)
		}
		for _, path := range []string{"comments/%00", "comments/%ff", "comments" + of(r) + "&Cursor=x", "activity" + of(r) + "&Cursor=1.2"} {
			Equal(t, 4, ann.Get(path).Status/100)
		}
		var words strings.Builder
		for i := 0; words.Len() <= comments.MaxTextSize; i++ {
			fmt.Fprintf(&words, "w%x ", i)
		}
		ann.Post("comments", on(r, Values{"Text": words.String()[:comments.MaxTextSize+1]})).Fails(422, "comments.text.invalid@Text")
		longest := say(ann, r, Values{"Text": words.String()[:comments.MaxTextSize], "Relations": slices.Repeat([]Values{{"UserId": "ann"}}, comments.MaxRelations)})
		Equal(t, comments.ExcerptLength, len([]rune(longest.Excerpt)))
		Equal(t, 1, len(finds(ann, "w4fff")))
	})

	t.Run("are paged through equal times", func(t *testing.T) {
		r, want := d.open(), []string(nil)
		for i := range 7 {
			want = append(want, fmt.Sprint(i))
			d.Do(http.MethodPut, fmt.Sprint("comments/a+b@c|", i), on(r, Values{"Text": want[i], "SourceCreatedAt": fmt.Sprintf("2020-01-0%dT00:00:00Z", 1+i/3)})).OK()
		}
		Equal(t, want, texts(cleo, r, "&Limit=2"))
		slices.Reverse(want)
		Equal(t, want, texts(cleo, r, "&Limit=2&NewestFirst=true"))
	})

	t.Run("let one of many edits of a version win", func(t *testing.T) {
		c := say(ann, d.open(), Values{"Text": "First"})
		Equal(t, map[int]int{200: 1, 409: 7}, Statuses(Together(8, func(i int) *Answer { return tryEdit(ann, c, Values{"Text": fmt.Sprint(i)}) })))
	})
}

func counts(c *Client, r Record) []int64 {
	page := Data[wire.Page[commentwire.Count]](c.Post("comments/count", Values{"OwnerKind": "EntityInstance", "OwnerContext": "case", "OwnerIds": []any{r.ID, uuid.New()}}))
	return each(page.Items, func(n commentwire.Count) int64 { return n.Count })
}
