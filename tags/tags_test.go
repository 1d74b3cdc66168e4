package tags_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"encoding/json/v2"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
	"github.com/purlin/purlin/sdk/wire/tagwire"
	"github.com/purlin/purlin/tags"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const notes = `
Key: note
Tags: true
Fields:
  - {Key: title, Type: String}
  - {Key: keeper, Type: User}
  - {Key: reader, Type: User}
  - {Key: parent, Type: Reference, Target: note}
Search: [title]
Access:
  - {Role: everyone, Allow: [View, Tag], Where: record.keeper == user.Id}
  - {Role: everyone, Allow: [View], Where: record.reader == user.Id}`

func about(r Record) eventwire.Resource {
	return eventwire.Resource{Kind: eventwire.EntityInstance, Context: r.Entity, ID: r.ID}
}

func of(r Record) string {
	return "tags?OwnerKind=EntityInstance&OwnerContext=" + r.Entity + "&OwnerId=" + r.ID.String()
}

func replace(c *Client, r Record, names ...string) *Answer {
	return c.Do(http.MethodPut, "tags", Values{"Owner": about(r), "Names": append([]string{}, names...)})
}

func namesIn(tags []tagwire.Tag) (names []string) {
	for _, tag := range tags {
		names = append(names, tag.Name)
	}
	return names
}

func names(c *Client, r Record) []string {
	return namesIn(Data[wire.Page[tagwire.Tag]](c.Get(of(r))).Items)
}

// told lists a record's events about tags, as "Add red".
func told(c *Client, r Record) (events []string) {
	for _, e := range c.Feed("0", "Types=tag&Context=note&Id="+r.ID.String()).Items {
		var data tagwire.Event
		_ = json.Unmarshal(e.Data, &data)
		events = append(events, strings.TrimPrefix(e.Type, "tag.")+" "+data.Name)
	}
	return events
}

func suggested(c *Client, prefix string) (found []string) {
	for cursor := ""; ; {
		page := Data[wire.Page[string]](c.Get("tags/suggestions?OwnerKind=EntityInstance&OwnerContext=note&Limit=2&Prefix=" + prefix + "&Cursor=" + url.QueryEscape(cursor)))
		if found = append(found, page.Items...); page.NextCursor == nil {
			return found
		}
		cursor = *page.NextCursor
	}
}

func numbered(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func TestTags(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(notes)
	ann, bob := ws.User("ann"), ws.User("bob")
	note := func() Record { return ws.Create("note", Values{"keeper": "ann"}) }

	t.Run("are replaced as a set, whatever their spelling", func(t *testing.T) {
		r := note()
		Equal(t, []string{"Red", "Zoë"}, namesIn(Data[tagwire.Result](replace(ann, r, "Zoe\u0308", " Red ", "RED", "zoë")).Tags))
		Equal(t, false, Data[tagwire.Result](replace(ann, r, "Red", "Zoë")).Changed)
		after := Data[tagwire.Result](replace(ws.Client, r, "red", "blue")).Tags
		Equal(t, []string{"blue", "owner", "red", "ann"}, []string{after[0].Name, after[0].CreatedBy, after[1].Name, after[1].CreatedBy})
		Equal(t, []string{"Add Red", "Add Zoë", "Add blue", "Update red", "Delete Zoë"}, told(ann, r))
		Equal(t, r.RowVersion, ws.Read(r).RowVersion)

		ann.Do(http.MethodPut, "tags", Values{"Owner": about(r)}).Fails(422, "tags.invalid@Names")
		replace(ann, r, "ok", "\u200b", "a\nb", "a\x00", strings.Repeat("é", tags.MaxNameLength+1)).
			Fails(422, "tags.invalid@Names[1]", "tags.invalid@Names[2]", "tags.invalid@Names[3]", "tags.invalid@Names[4]")
		replace(ann, r, numbered("n", tags.MaxTags+1)...).Fails(422, "tags.tooMany@Names")
		replace(ann, r, append(numbered("n", tags.MaxTags-1), strings.Repeat("é", tags.MaxNameLength))...).OK()
		ann.Post("tags", Values{"Owner": about(r), "Names": []string{"more"}}).Fails(422, "tags.tooMany@Names")
		replace(ann, r).OK()
		Equal(t, nil, names(ann, r))
	})

	t.Run("are added, managed and imported through the SDK", func(t *testing.T) {
		r, ctx := note(), sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token})
		has := func(result tagwire.Result, err error) []string { Equal(t, nil, err); return namesIn(result.Tags) }
		Equal(t, []string{"manual", "open"}, has(sdk.Tags.Add(ctx, about(r), "manual", "open")))
		Equal(t, []string{"manual", "open"}, has(sdk.Tags.Add(ctx, about(r), "OPEN")))
		Equal(t, []string{"done", "manual"}, has(sdk.Tags.Replace(ctx, tagwire.ReplaceRequest{Owner: about(r), Names: []string{"done"}, Managed: []string{"Open", "done"}})))
		Equal(t, []string{"done", "manual"}, has(sdk.Tags.Remove(ctx, about(r))))
		Equal(t, []string{"manual"}, has(sdk.Tags.Remove(ctx, about(r), "DONE")))
		ann.Do(http.MethodPut, "tags", Values{"Owner": about(r), "Names": []string{"x"}, "Managed": []string{"y"}}).Fails(422, "tags.invalid@Names")

		r = ws.Archive(r)
		replace(ws.Client, r, "late").Fails(409, "instances.archived")
		source := resourcewire.Imported{SourceCreatedBy: "bob", SourceCreatedAt: time.Date(2019, 1, 2, 3, 4, 5, 0, time.UTC)}
		request := tagwire.AddRequest{Owner: about(r), Names: []string{"late"}, Imported: source}
		Equal(t, 403, ann.Post("tags", request).Status)
		Equal(t, tagwire.Tag{Name: "late", CreatedBy: "bob", CreatedAt: source.SourceCreatedAt}, Data[tagwire.Result](ws.Post("tags", request)).Tags[0])
		request.SourceCreatedBy = "nobody"
		ws.Post("tags", request).Fails(422, "tags.sourceCreatorNotFound@SourceCreatedBy")

		ws.TryDelete(r).OK()
		Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM purlin.tags WHERE owner_id = $1`, r.ID))
	})

	t.Run("follow the access to their owner", func(t *testing.T) {
		r := note()
		replace(ann.Key("k"), r, "secret").OK()
		child := ws.Create("note", Values{"reader": "bob", "parent": r.ID, "title": "Child"})
		byParent := Values{"Filter": "'secret' in record.parent.Tags || len(record.parent.Tags) > 0"}
		bob.Get(of(r)).Fails(404, "resources.notFound")
		replace(bob, r).Fails(404, "resources.notFound")
		Equal(t, 403, replace(bob, child, "mine").Status)
		Equal(t, nil, slices.Concat(told(bob, r), suggested(bob, "sec"), bob.Column("note", "title", byParent)))
		Equal(t, []tagwire.Tagged{{OwnerID: child.ID, Tags: []tagwire.Tag{}}},
			Data[wire.Page[tagwire.Tagged]](bob.Post("tags/query", Values{"OwnerKind": "EntityInstance", "OwnerContext": "note", "OwnerIds": []any{r.ID, child.ID}})).Items)

		ws.Update(r, Values{"keeper": "bob"})
		Equal(t, []string{"Add secret", "secret", "Child"}, slices.Concat(told(bob, r), suggested(bob, "SEC"), bob.Column("note", "title", byParent)))
		Equal(t, tagwire.Result{Changed: true}, Data[tagwire.Result](replace(ann.Key("k"), r, "secret")))
	})

	t.Run("are suggested behind many hidden uses", func(t *testing.T) {
		replace(ws.Client, note(), "sug a", "sug b", "sug c & d").OK()
		for range 55 {
			replace(ws.Client, ws.Create("note", Values{}), "SUG B", "sug hidden").OK()
		}
		Equal(t, []string{"sug a", "sug b", "sug c & d"}, suggested(ann, "sug"))
		Equal(t, []string{"sug a", "SUG B", "sug c & d", "sug hidden"}, suggested(ws.Client, "sug"))
	})

	t.Run("join the target of a merge", func(t *testing.T) {
		source, full, target := note(), note(), note()
		replace(ann, source, "Both", "theirs").OK()
		replace(ann, target, "both", "own").OK()
		replace(ann, full, numbered("n", tags.MaxTags)...).OK()
		merge := func(source Record) *Answer {
			item := func(r Record) Values { return Values{"Id": r.ID, "RowVersion": r.RowVersion} }
			return ws.Post("entity/note/instances/merge", Values{"Target": item(target), "Sources": []Values{item(source)}, "Reason": "The same"})
		}
		merge(full).Fails(422, "tags.tooMany")
		Equal(t, nil, ws.Read(full).ArchivedAt)
		merge(source).OK()
		Equal(t, []string{"both", "own", "theirs"}, names(ann, target))
		Equal(t, []string{"Both", "theirs"}, names(ann, source))
		Equal(t, 1, len(ann.Query("note", Values{"Filter": "'theirs' in record.Tags"}).Items))
	})

	t.Run("are switched on by their definition, and kept while off", func(t *testing.T) {
		r := note()
		replace(ann, r, "kept").OK()
		ws.Define(strings.Replace(notes, "Tags: true", "", 1))
		ann.Get(of(r)).Fails(409, "tags.disabled")
		replace(ann, r).Fails(409, "tags.disabled")
		ann.TryQuery("note", Values{"Filter": "'kept' in record.Tags"}).Fails(400, "query.filter.invalid@Filter")
		ws.Define(notes)
		Equal(t, []string{"kept"}, names(ann, r))
		Equal(t, 422, ws.Apply(map[string]string{"entities/note.yaml": strings.Replace(notes, "record.reader == user.Id", `"'open' in record.Tags"`, 1)}).Status)
	})
}

func TestConcurrentReplacementsTakeTurns(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(notes)
	other, r := ws.Another(), ws.Create("note", Values{})
	setOf := func(i int) []string { return []string{fmt.Sprint("a", i%3), fmt.Sprint("b", i), "shared"} }
	for i, a := range Together(24, func(i int) *Answer { return replace([]*Client{ws.Client, other.Client}[i%2], r, setOf(i)...) }) {
		Equal(t, setOf(i), namesIn(Data[tagwire.Result](a).Tags))
	}
	var replayed []string
	for _, event := range told(ws.Client, r) {
		kind, name, _ := strings.Cut(event, " ")
		Equal(t, kind == "Delete", slices.Contains(replayed, name))
		if replayed = slices.DeleteFunc(replayed, func(n string) bool { return n == name }); kind == "Add" {
			replayed = append(replayed, name)
		}
	}
	slices.Sort(replayed)
	Equal(t, replayed, names(ws.Client, r))
	Equal(t, 3, len(replayed))

	full := Together(8, func(i int) *Answer {
		return ws.Post("tags", Values{"Owner": about(r), "Names": numbered(fmt.Sprint(i, "-"), 30)})
	})
	Equal(t, map[int]int{200: 3, 422: 5}, Statuses(full))
	Equal(t, 0, Deadlocks(t, ws, other))
}
