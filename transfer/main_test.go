package transfer_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const customer = `{Key: customer, NumberPrefix: C-, DisplayField: name, Fields: [
  {Key: name, Type: String}, {Key: code, Type: String, Unique: true}, {Key: parent, Type: Reference, Target: customer}]}`

// order is written for any key, so that subtests can share a host.
func order(key string) string {
	return `{Key: ` + key + `, NumberPrefix: O-, DisplayField: code, Fields: [
  {Key: code, Type: String, Unique: true}, {Key: note, Type: Text}, {Key: qty, DisplayName: Quantity, Type: Integer},
  {Key: amount, Type: Decimal, Scale: 2}, {Key: due_date, Type: Date}, {Key: paid, Type: Boolean},
  {Key: status, Type: Select, Options: [{Key: open}, {Key: on_hold, DisplayName: Waiting}], Default: open},
  {Key: customer, Type: Reference, Target: customer}]}`
}

func tryImport(c *Client, entity, query, file string) *Answer {
	return c.Post("entity/"+entity+"/import?"+query, file)
}

func imported(c *Client, entity, query, file string) transferwire.ImportResult {
	return Data[transferwire.ImportResult](tryImport(c, entity, query, file))
}

// outcome writes the counts that are not zero, and then the errors.
func outcome(r transferwire.ImportResult) string {
	var parts []string
	for i, n := range []int{r.Created, r.Updated, r.Unchanged, r.Archived, r.Refused} {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", []string{"created", "updated", "unchanged", "archived", "refused"}[i]))
		}
	}
	for _, e := range r.Errors {
		parts = append(parts, fmt.Sprintf("%d/%s/%s", e.Row, e.Column, e.Code))
	}
	return strings.Join(parts, ", ")
}

func tryExport(c *Client, entity string, request Values) *Answer {
	return c.Post("entity/"+entity+"/export", request)
}

// csvOf exports some columns, and leaves out the header.
func csvOf(c *Client, entity, sort string, columns ...string) string {
	_, rows, _ := strings.Cut(tryExport(c, entity, Values{"Select": columns, "Sort": []string{sort}}).OK().Body, "\n")
	return rows
}
