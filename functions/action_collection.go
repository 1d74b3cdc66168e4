package functions

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// collectionPage is how many records of a collection an action gets at once.
const collectionPage = 500

// collection serves an action the records that its caller's query matches. The query stays in the
// host: it has the caller's keys, which the build may not know, and no function can run it as the system.
type collection struct {
	*launch
	mu sync.Mutex
	// skipped holds the records that invariants kept from the action.
	skipped map[uuid.UUID]bool
}

type recordsPage struct {
	Items      []jsontext.Value
	NextCursor string
	TotalCount int64
}

// newCollection tries the query, so that a mistake in it is found before anything runs.
func (l *launch) newCollection(ctx context.Context) (*collection, error) {
	c := &collection{launch: l, skipped: map[uuid.UUID]bool{}}
	_, err := c.query(ctx, link.CollectionPage{}, 1)
	if problem := fault.From(err); problem != nil && problem.Status == http.StatusBadRequest {
		err = problem.Under("Query")
	}
	return c, err
}

func (c *collection) query(ctx context.Context, asked link.CollectionPage, limit int) (page recordsPage, err error) {
	request := entitywire.QueryRequest{Match: *c.req.Query, Sort: []string{"-Number"}, Count: asked.Count, Limit: limit, Cursor: asked.Cursor}
	err = c.read(ctx, c.call.Names, c.a.keyFor(c.call, c.f.Entity), "query", request, &page)
	return page, err
}

// serve answers a link.ReadCollection.
func (c *collection) serve(ctx context.Context, body []byte) link.Message {
	var asked link.CollectionPage
	var page recordsPage
	err := json.Unmarshal(body, &asked)
	if err == nil {
		page, err = c.page(ctx, asked)
	}
	if err == nil {
		body, err = json.Marshal(page)
	}
	if err != nil {
		return link.Failure(link.Outcome{Refusal: (*wire.Error)(fault.From(err)), Detail: err.Error()})
	}
	return link.Message{Body: body}
}

func (c *collection) page(ctx context.Context, asked link.CollectionPage) (recordsPage, error) {
	if asked.Count {
		page, err := c.query(ctx, asked, 1)
		return recordsPage{TotalCount: page.TotalCount}, err
	}
	page, err := c.query(ctx, asked, collectionPage)
	if err != nil {
		return page, err
	}
	ids := make([]uuid.UUID, len(page.Items))
	for i, record := range page.Items {
		ids[i] = headOf(record).ID
	}
	denials, err := c.denied(ctx, ids)
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := page.Items[:0]
	for i, id := range ids {
		switch denial := denials[id]; {
		case denial == nil:
			kept = append(kept, page.Items[i])
		case errors.Is(denial, ErrFailed): // A record is left out by a verdict, and never by an accident.
			return page, denial
		case !errors.Is(denial, model.ErrNoRecord):
			c.skipped[id] = true
		}
	}
	page.Items = kept
	return page, err
}

// skippedCount takes a nil collection too.
func (c *collection) skippedCount() int {
	if c == nil {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.skipped)
}
