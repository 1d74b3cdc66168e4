// Package accesstest tests access statements and responsibilities, across reads, saves and changes of definitions.
package accesstest

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	forbidden = "security.forbidden"
	notFound  = "instances.notFound"
	invalid   = "responsibilities.invalid"
)

var start = time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)

// hour returns the time so many hours after the start.
func hour(n int) time.Time { return start.Add(time.Duration(n) * time.Hour) }

// clock stands at a whole hour until a test moves it.
type clock struct{ atomic.Int32 }

func (c *clock) option(o *host.Options) { o.Clock = func() time.Time { return hour(int(c.Load())) } }

// user is an assignment, with its first and its last hour if they are given.
func user(id string, hours ...int) Values { return during(Values{"UserId": id}, hours) }

func group(id string, hours ...int) Values { return during(Values{"GroupId": id}, hours) }

func during(subject Values, hours []int) Values {
	for i, n := range hours {
		subject[[]string{"EffectiveFrom", "EffectiveTo"}[i]] = hour(n)
	}
	return subject
}

func list(subjects ...Values) []Values { return append([]Values{}, subjects...) }

func addGroup(ws *Workspace, id string, members ...string) {
	ws.Post("admin/groups", Values{"Id": id, "Name": id}).OK()
	for _, member := range members {
		ws.Do(http.MethodPut, "admin/groups/"+id+"/members/"+member, nil).OK()
	}
}

func tryAssign(c *Client, r Record, key, version string, subjects ...Values) *Answer {
	return c.Do(http.MethodPut, r.Path()+"/responsibilities/"+key, Values{"RowVersion": version, "Subjects": list(subjects...), "Reason": "a test"})
}

// assign returns the next version.
func assign(c *Client, r Record, key, version string, subjects ...Values) string {
	return Data[wire.Assigned](tryAssign(c, r, key, version, subjects...)).RowVersion
}

func assignments(c *Client, r Record, query string) wire.Assignments {
	return Data[wire.Assignments](c.Get(r.Path() + "/responsibilities" + query))
}

// period writes an assignment as "ann 0h-2h", or with no end as "ann 0h-".
func period(a wire.Assignment) string {
	hours := func(t time.Time) string {
		return strings.NewReplacer("0m0s", "", "0s", "0h").Replace(t.Sub(start).String())
	}
	if a.EffectiveTo.IsZero() {
		return a.UserID + a.GroupID + " " + hours(a.EffectiveFrom) + "-"
	}
	return a.UserID + a.GroupID + " " + hours(a.EffectiveFrom) + "-" + hours(a.EffectiveTo)
}

// timeline writes every assignment that a record has had, newest first.
func timeline(c *Client, r Record) string {
	var all []string
	for _, entry := range assignments(c, r, "?Closed=true").Items {
		all = append(all, entry.Responsibility+" "+period(entry.Assignment)+map[bool]string{true: " closed"}[entry.Closed])
	}
	return strings.Join(all, ", ")
}

func bulk(c *Client, entity, command string, request Values, items ...Values) (records []Record, outcomes []string) {
	if request == nil {
		request = Values{}
	}
	request["Items"] = items
	for _, item := range Data[entitywire.BulkResult](c.Post("entity/"+entity+"/instances/"+command, request)).Items {
		refusal := Answer{}
		if refusal.Errors = item.Errors; item.Outcome == entitywire.Refused {
			item.Outcome = entitywire.Outcome(strings.Join(refusal.Problems(), " "))
		}
		records = append(records, Record{Entity: entity, ID: item.ID, RowVersion: item.RowVersion})
		outcomes = append(outcomes, string(item.Outcome))
	}
	return records, outcomes
}

func createStep(entity string, id any, values Values) Values {
	return Values{"Kind": "Create", "Entity": entity, "Id": id, "Values": values}
}
