package query_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin/purlin/entity/query"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	papers = `{Key: paper, Fields: [{Key: body, Type: Text}]}`
	notes  = `{Key: note, Fields: [{Key: n, Type: Integer}, {Key: paper, Type: Reference, Target: paper}]}`
	// paperBytes divides the limits.
	paperBytes = 64 << 10
)

// Instead of waiting, the test has a function of the search cancel any statement that runs under the limit.
func TestStatementTimeLimit(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.DB.Run(fmt.Sprintf(`
		CREATE OR REPLACE FUNCTION purlin.prefixes(content text) RETURNS tsquery LANGUAGE plpgsql STABLE AS $$
		BEGIN
			IF current_setting('statement_timeout')::interval = '%v' THEN RAISE query_canceled; END IF;
			RETURN content;
		END $$`, query.MaxQueryTime))
	s.TryQuery("order", Values{"Search": "a"}).Fails(504, "request.timedOut")
	aggregate(s.Client, Values{"Search": "a"}).Fails(504, "request.timedOut")
	Equal(t, "a b c d", found(s.ann, "order", Values{}))
}

func TestIncludedRecordsHaveALimit(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(papers, notes)
	const fit = query.MaxIncludedBytes/paperBytes - 1
	paper := ws.Create("paper", Values{"body": strings.Repeat("x", paperBytes)})
	seed(t, ws.Client, "note", fit+1, func(int) Values { return Values{"paper": paper.ID} })
	page := func(limit int) *Answer {
		return ws.TryQuery("note", Values{"Include": []string{"paper"}, "Limit": limit})
	}
	// A record's other members take under 512 bytes.
	const surely = query.MaxIncludedBytes / (paperBytes + 512)
	Equal(t, surely, strings.Count(page(surely).OK().Body, `"body"`))
	page(fit+1).Fails(422, "query.include.tooLarge")
}

func TestAggregateHasALimitOfSize(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(papers, notes)
	const fit = query.MaxPageBytes / paperBytes
	// With its quotes, a key of three digits and a count of one, each group has paperBytes.
	paper := ws.Create("paper", Values{"body": strings.Repeat("x", paperBytes-6)})
	seed(t, ws.Client, "note", fit+1, func(i int) Values { return Values{"paper": paper.ID, "n": 100 + i} })
	groups := func(n int) *Answer {
		return ws.Post("entity/note/instances/aggregate", Values{"Filter": fmt.Sprint("record.Number <= ", n), "GroupBy": []Values{{"Field": "n"}, {"Field": "record.paper.body ?? ''"}}})
	}
	Equal(t, fit, len(Data[entitywire.AggregateResult](groups(fit)).Items))
	groups(fit+1).Fails(422, "query.aggregate.tooManyGroups")
}
