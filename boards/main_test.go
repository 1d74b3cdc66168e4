package boards_test

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const tickets = `
Key: ticket
NumberPrefix: T-
DisplayField: title
Fields:
  - {Key: title, Type: String}
  - {Key: code, Type: String, Unique: true}
  - {Key: amount, Type: Integer, Default: 1}
  - {Key: secret, Type: Boolean, Default: false}
  - {Key: pay, Type: Integer, ViewRoles: [lead]}
  - {Key: owner, Type: Responsibility}
Search: [title]
Access:
  - {Role: everyone, Allow: [View, Create, Update, Archive, Delete, Merge, Assign, ViewHistory, Export], Where: "!record.secret"}`

const flow = `
Key: flow
NumberPrefix: F-
Targets: [ticket]
Tags: true
Statuses: [{Key: new, Kind: Initial}, {Key: doing}, {Key: done, Kind: Terminal}]
Transitions:
  - {Key: start, From: new, To: doing}
  - {Key: stop, From: doing, To: new}
  - {Key: finish, From: "*", To: done}
  - {Key: reopen, From: done, To: new}
Fields: [{Key: points, Type: Integer, Minimum: 0}]
Access: [{Role: everyone, Allow: [View, Create, Update, Archive, Delete, ViewHistory, Comment, Attach, Tag, Assign]}]
`

var staffed = strings.Replace(flow, "Fields: [", "Fields: [{Key: author, Type: Responsibility}, ", 1)

// files is a workspace with tickets, and with boards that are each written as in its file.
func files(boards ...string) map[string]string {
	all := map[string]string{"entities/ticket.yaml": tickets, "roles.yaml": "[{Id: lead, Name: Lead}]"}
	for _, board := range boards {
		_, rest, _ := strings.Cut(board, "Key: ")
		all["boards/"+strings.FieldsFunc(rest, func(r rune) bool { return r == ',' || r == '\n' })[0]+".yaml"] = board
	}
	return all
}

// desk is a client that works on one board.
type desk struct {
	*Client
	board string
}

// newDesk returns a host, and its user ann at the board flow.
func newDesk(t *testing.T, boards ...string) (*Workspace, desk) {
	t.Helper()
	t.Parallel()
	ws := New(t)
	ws.Apply(files(boards...)).OK()
	return ws, desk{ws.User("ann"), "flow"}
}

type item struct {
	boardwire.Item
	board string
}

func (i item) path() string { return "boards/" + i.board + "/items/" + i.ID.String() }

func (d desk) as(c *Client) desk       { return desk{c, d.board} }
func (d desk) on(board string) desk    { return desk{d.Client, board} }
func (d desk) item(a *Answer) item     { return item{Data[boardwire.Item](a), d.board} }
func (d desk) path(rest string) string { return "boards/" + d.board + rest }

func target(r Record) Values { return Values{"Entity": r.Entity, "Id": r.ID} }

func with(base Values, more []Values) Values {
	for _, m := range more {
		maps.Copy(base, m)
	}
	return base
}

func (d desk) tryAdd(r Record, more ...Values) *Answer {
	return d.Post(d.path("/items"), with(Values{"Target": target(r)}, more))
}

func (d desk) add(r Record, more ...Values) item { return d.item(d.tryAdd(r, more...)) }

// fresh makes a ticket, and its item.
func (d desk) fresh(title string, more ...Values) item {
	return d.add(d.Create("ticket", Values{"title": title}), more...)
}

func (d desk) get(i item) item { return item{Data[boardwire.Item](d.Get(i.path())), i.board} }

func (d desk) record(i item) Record { return d.Read(Record{Entity: i.Target.Entity, ID: i.Target.ID}) }

// do sends a command with the item's version.
func (d desk) do(i item, command string, more ...Values) *Answer {
	return d.Post(i.path()+"/"+command, with(Values{"RowVersion": i.RowVersion}, more))
}

func (d desk) tryMove(i item, to string, more ...Values) *Answer {
	return d.do(i, "move", append(more, Values{"ToStatus": to})...)
}

func (d desk) move(i item, to string, more ...Values) item { return d.item(d.tryMove(i, to, more...)) }

func (d desk) edit(i item, patch Values) *Answer {
	return d.Do(http.MethodPatch, i.path(), with(Values{"RowVersion": i.RowVersion}, []Values{patch}))
}

var because = Values{"Reason": "A test"}

func (d desk) remove(i item) item { return d.item(d.do(i, "remove", because)) }

func (d desk) query(request Values) []boardwire.Item {
	return Data[wire.Page[boardwire.Item]](d.Post(d.path("/items/query"), request)).Items
}

// names lists the subjects, or the targets' names.
func names(items []boardwire.Item) string {
	var all []string
	for _, i := range items {
		if i.Target == nil {
			all = append(all, *i.Subject)
		} else {
			all = append(all, cmp.Or(i.Target.DisplayName, "masked"))
		}
	}
	return strings.Join(all, " ")
}

func (d desk) column(status string) string {
	return names(d.query(Values{"Statuses": []string{status}}))
}

func (d desk) counts(query string) (counts []int64) {
	for _, c := range Data[boardwire.Overview](d.Get(d.path("?" + query))).Columns {
		counts = append(counts, c.TotalCount)
	}
	return counts
}

// verbs lists an item's history, oldest first.
func (d desk) verbs(i item) (verbs []string) {
	for _, change := range slices.Backward(Data[wire.Page[entitywire.Change]](d.Get(i.path() + "/changes")).Items) {
		verbs = append(verbs, string(change.Kind))
	}
	return verbs
}

func (d desk) assign(path, responsibility string, users ...string) *Answer {
	subjects := []Values{}
	for _, user := range users {
		subjects = append(subjects, Values{"UserId": user})
	}
	version := Data[wire.Assignments](d.Get(path + "/responsibilities")).RowVersion
	return d.Do(http.MethodPut, path+"/responsibilities/"+responsibility, Values{"RowVersion": version, "Subjects": subjects, "Reason": "A test"})
}
