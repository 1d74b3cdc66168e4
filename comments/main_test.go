package comments_test

import (
	"net/http"
	"strings"
	"testing"

	"encoding/json/v2"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const cases = `
Key: case
Tags: true
Fields:
  - {Key: title, Type: String}
  - {Key: client, Type: User}
  - {Key: scan, Type: File}
Search: [title, Comments, Attachments]
Access:
  - {Role: everyone, Allow: [View, Comment, Attach], Where: record.client == user.Id}
  - {Role: agent, Allow: [View, ViewHistory, Create, Update, Archive, Delete, Merge, Comment, Attach, Tag]}
  - {Role: critic, Allow: [View, Comment]}
  - {Role: reader, Allow: [View]}`

// desk is a workspace with an agent, a client and a stranger.
type desk struct {
	*Workspace
	ann, cleo, sam *Client
}

func newDesk(t *testing.T) desk {
	t.Helper()
	ws := New(t)
	for _, role := range []string{"agent", "critic", "reader"} {
		ws.Post("admin/roles", Values{"Id": role, "Name": role}).OK()
	}
	ws.Define(cases)
	return desk{ws, ws.User("ann", "agent"), ws.User("cleo"), ws.User("sam")}
}

// open makes a case that the client sees.
func (d desk) open() Record { return d.Create("case", Values{"client": "cleo"}) }

type comment = commentwire.Comment

var agents = []string{"agent"}

func about(r Record) eventwire.Resource {
	return eventwire.Resource{Kind: eventwire.EntityInstance, Context: r.Entity, ID: r.ID}
}

func of(r Record) string {
	return "?OwnerKind=EntityInstance&OwnerContext=" + r.Entity + "&OwnerId=" + r.ID.String()
}

func on(r Record, body Values) Values {
	body["Owner"] = about(r)
	return body
}

func say(c *Client, r Record, body Values) comment {
	return Data[comment](c.Post("comments", on(r, body)))
}

func tryEdit(c *Client, read comment, body Values) *Answer {
	body["RowVersion"] = read.RowVersion
	return c.Do(http.MethodPatch, "comments/"+read.ID, body)
}

func edit(c *Client, read comment, body Values) comment { return Data[comment](tryEdit(c, read, body)) }

func tryDelete(c *Client, read comment) *Answer {
	return c.Do(http.MethodDelete, "comments/"+read.ID, commentwire.DeleteRequest{RowVersion: read.RowVersion, Owner: read.Owner})
}

func tryMove(c *Client, read comment, to Record) *Answer {
	return c.Post("comments/"+read.ID+"/reassign", commentwire.ReassignRequest{RowVersion: read.RowVersion, Source: read.Owner, Target: about(to)})
}

func get(c *Client, id string) comment {
	return Data[comment](c.Get("comments/" + id + "?WithDeleted=true"))
}

func attach(c *Client, r Record, name, more string) filewire.Attachment {
	return Data[filewire.Attachment](c.Post("attachments"+of(r)+"&Name="+name+more, "Some text"))
}

func pathOf(f filewire.Attachment) string { return "attachments/" + f.ID.String() }

// all returns the items of every page.
func all[T any](c *Client, path string) (items []T) {
	for cursor := ""; ; {
		page := Data[wire.Page[T]](c.Get(path + "&Cursor=" + cursor))
		if items = append(items, page.Items...); page.NextCursor == nil {
			return items
		}
		cursor = *page.NextCursor
	}
}

func each[T, R any](items []T, pick func(T) R) (picked []R) {
	for _, item := range items {
		picked = append(picked, pick(item))
	}
	return picked
}

func texts(c *Client, r Record, more string) []string {
	return each(all[comment](c, "comments"+of(r)+more), func(c comment) string { return c.Text })
}

func fileNames(c comment) []string {
	return each(c.Files, func(f filewire.Attachment) string { return f.Name })
}

func warnings(a *Answer) []string {
	return each(a.OK().Warnings, func(p wire.Problem) string { return p.Code })
}

// told lists the types of the feed's events about a record's comments, each with the user that it mentions.
func told(c *Client, r Record) []string {
	return each(c.Feed("0", "Types=comment&Context=case&Id="+r.ID.String()).Items, func(e eventwire.Event) string {
		var data commentwire.Event
		_ = json.Unmarshal(e.Data, &data)
		return strings.TrimSpace(strings.TrimPrefix(e.Type, "comment.") + " " + data.UserID)
	})
}

func finds(c *Client, search string) []string {
	return c.Column("case", "title", Values{"Search": search})
}
