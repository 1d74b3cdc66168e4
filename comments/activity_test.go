package comments_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

func activity(c *Client, r Record, more string) []string {
	return each(all[commentwire.Activity](c, "activity"+of(r)+more), func(a commentwire.Activity) string {
		switch {
		case a.Comment != nil:
			return a.Type + " " + a.Comment.Text
		case a.File != nil:
			return a.Type + " " + a.File.Name
		}
		return a.Type
	})
}

func TestActivityIsOneFeedOfWhatItsReaderMaySee(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ann, cleo, r := d.ann, d.cleo, d.open()
	first := say(cleo, r, Values{"Text": "Help", "Relations": []Values{{"UserId": "ann"}}})
	attach(cleo, r, "log.txt", "")
	for range 5 {
		say(ann, r, Values{"Text": "Note", "Roles": agents})
	}
	r = ann.Update(r, Values{"title": "Retitled"})
	ann.Post("tags", on(r, Values{"Names": []string{"urgent"}})).OK()
	d.Post("events", Values{"Type": "comment.forged", "About": Values{"Context": "case", "Id": r.ID}, "ToViewers": true, "Data": Values{"CommentId": first.ID}}).OK()
	edit(cleo, first, Values{"Text": "Help!"})
	d.Do(http.MethodPut, "comments/old", on(r, Values{"Text": "Of old", "SourceCreatedAt": "2019-01-01T00:00:00Z"})).OK()
	say(ann, d.open(), Values{"Text": "Elsewhere"})

	want := []string{
		"comment.Update Help!", "comment.forged", "tag.Add", "record.Update", "attachment.Add log.txt", "comment.Add Help!", "record.Create", "comment.Add Of old",
	}
	for _, limit := range []int{1, 2, 3, 100} {
		Equal(t, want, activity(cleo, r, fmt.Sprint("&Limit=", limit)))
		Equal(t, len(want)+5, len(activity(ann, r, fmt.Sprint("&Limit=", limit))))
	}
	Equal(t, []string{"record.Update", "comment.Mention Help!", "record.Create"}, activity(cleo, r, "&Types=record,comment.Mention"))
	Equal(t, false, strings.Contains(cleo.Get("activity"+of(r)).Body, "Retitled")) // It needs ViewHistory.
	Equal(t, true, strings.Contains(ann.Get("activity"+of(r)).Body, "Retitled"))

	// What happens between two pages shifts nothing.
	cursor := *Data[wire.Page[commentwire.Activity]](cleo.Get("activity" + of(r) + "&Limit=6")).NextCursor
	d.Do(http.MethodPut, "comments/older", on(r, Values{"Text": "Older", "SourceCreatedAt": "2018-01-01T00:00:00Z"})).OK()
	ann.Update(r, Values{"title": "Again"})
	Equal(t, 2, len(Data[wire.Page[commentwire.Activity]](cleo.Get("activity"+of(r)+"&Cursor="+cursor)).Items))
}
