package actors_test

import (
	"strings"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// source is the app, with each of these texts replaced by the next.
func source(t *testing.T, replacements ...string) map[string]string {
	files := Files(t, "testdata/app", nil)
	for name, content := range files {
		files[name] = strings.NewReplacer(replacements...).Replace(content)
	}
	return files
}

func newApp(t *testing.T, options ...func(*host.Options)) *Workspace {
	t.Parallel()
	ws := New(t, options...)
	ws.Apply(source(t)).OK()
	return ws
}

type count struct{ Sum, Version int64 }

func eventsOf(c *Client, stream string) (all []actorwire.Event) {
	for cursor := new(""); cursor != nil; {
		page := Data[wire.Page[actorwire.Event]](c.Get("admin/actors/" + stream + "/events?Limit=70&Cursor=" + *cursor))
		all, cursor = append(all, page.Items...), page.NextCursor
	}
	return all
}

func notes(c *Client) string {
	return strings.Join(c.Column("note", "text", Values{"Sort": []string{"CreatedAt"}}), " ")
}
