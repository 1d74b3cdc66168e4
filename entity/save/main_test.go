package save_test

import (
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// items makes bulk items or table rows, which have one form.
func items(values ...Values) (list []Values) {
	for _, v := range values {
		list = append(list, Values{"Values": v})
	}
	return list
}

func item(r Record, values Values) Values {
	return Values{"Id": r.ID, "RowVersion": r.RowVersion, "Values": values}
}

func bulk(c *Client, entity, command string, items ...Values) *Answer {
	return c.Post("entity/"+entity+"/instances/"+command, Values{"Items": items})
}

// outcomes gives each item's outcome or, if it was refused, its errors as "code@field".
func outcomes(a *Answer) (list []string) {
	for _, result := range Data[entitywire.BulkResult](a).Items {
		outcome := string(result.Outcome)
		if result.Outcome == entitywire.Refused {
			refusal := Answer{
				Errors: result.Errors}
			outcome = strings.Join(refusal.Problems(), " ")
		}
		list = append(list, outcome)
	}
	return list
}

func texts(r Record, keys ...string) (list []string) {
	for _, key := range keys {
		list = append(list, r.Text(key))
	}
	return list
}

func step(kind string, r Record) Values {
	return Values{"Kind": kind, "Entity": r.Entity, "Id": r.ID, "RowVersion": r.RowVersion, "Reason": "a test"}
}

func by(key string) Values { return Values{"Sort": []string{key}} }
