package hosttest

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Record is a record, and the key of its definition.
type Record struct {
	entitywire.Record
	Entity string `json:"-"`
}

// Path returns the record's route.
func (r Record) Path() string { return "entity/" + r.Entity + "/instances/" + r.ID.String() }

// Text returns a value as JSON, less the quotes of a string.
func (r Record) Text(key string) string { return strings.Trim(string(r.Values[key]), `"`) }

func recordOf(entity string, a *Answer) Record {
	a.t.Helper()
	return Record{Data[entitywire.Record](a), entity}
}

// TryCreate sends a create. values is a JSON object, or its text.
func (c *Client) TryCreate(entity string, values any) *Answer {
	if text, ok := values.(string); ok {
		return c.Post("entity/"+entity+"/instances", `{"Values":`+text+`}`)
	}
	return c.Post("entity/"+entity+"/instances", Values{"Values": values})
}

// Create makes a record.
func (c *Client) Create(entity string, values any) Record {
	c.t.Helper()
	return recordOf(entity, c.TryCreate(entity, values))
}

// Read gets the current state of a record.
func (c *Client) Read(r Record) Record {
	c.t.Helper()
	return recordOf(r.Entity, c.Get(r.Path()))
}

// TryUpdate sends a patch with the record's version.
func (c *Client) TryUpdate(r Record, values Values) *Answer {
	return c.Do(http.MethodPatch, r.Path(), Values{"RowVersion": r.RowVersion, "Values": values})
}

// Update changes a record.
func (c *Client) Update(r Record, values Values) Record {
	c.t.Helper()
	return recordOf(r.Entity, c.TryUpdate(r, values))
}

func (r Record) because() Values { return Values{"RowVersion": r.RowVersion, "Reason": "a test"} }

// TryArchive sends an archive.
func (c *Client) TryArchive(r Record) *Answer { return c.Post(r.Path()+"/archive", r.because()) }

// Archive archives a record.
func (c *Client) Archive(r Record) Record {
	c.t.Helper()
	return recordOf(r.Entity, c.TryArchive(r))
}

// TryRestore sends a restore.
func (c *Client) TryRestore(r Record) *Answer { return c.Post(r.Path()+"/restore", r.because()) }

// TryDelete sends a delete.
func (c *Client) TryDelete(r Record) *Answer { return c.Do(http.MethodDelete, r.Path(), r.because()) }

// TryQuery sends a query.
func (c *Client) TryQuery(entity string, query Values) *Answer {
	return c.Post("entity/"+entity+"/instances/query", query)
}

// Query gets one page.
func (c *Client) Query(entity string, query Values) wire.Page[Record] {
	c.t.Helper()
	return Data[wire.Page[Record]](c.TryQuery(entity, query))
}

// Column returns one value, as by Record.Text, of every record that a query finds on all its pages.
func (c *Client) Column(entity, key string, query Values) (column []string) {
	c.t.Helper()
	for paged := (Values{}); ; {
		maps.Copy(paged, query)
		page := c.Query(entity, paged)
		for _, r := range page.Items {
			column = append(column, r.Text(key))
		}
		if page.NextCursor == nil {
			return column
		}
		paged["Cursor"] = *page.NextCursor
	}
}

// Count returns how many active records the user may see.
func (c *Client) Count(entity string) int {
	c.t.Helper()
	return int(*c.Query(entity, Values{"Count": true, "Limit": 1}).TotalCount)
}

// History returns the first page of a record's changes.
func (c *Client) History(r Record) []entitywire.Change {
	c.t.Helper()
	return Data[wire.Page[entitywire.Change]](c.Get(r.Path() + "/changes")).Items
}

// Composite sends the steps, and names each "s0", "s1" and so on.
func (c *Client) Composite(steps ...Values) *Answer {
	for i, step := range steps {
		step["StepId"] = fmt.Sprint("s", i)
	}
	return c.Post("composite-mutations", Values{"Steps": steps})
}

// UpdateStep is the step of a composite that changes a record.
func UpdateStep(r Record, values Values) Values {
	return Values{"Kind": "Update", "Entity": r.Entity, "Id": r.ID, "RowVersion": r.RowVersion, "Values": values}
}

// CreateStep is the step of a composite that makes a record.
func CreateStep(entity string, values Values) Values {
	return Values{"Kind": "Create", "Entity": entity, "Values": values}
}
