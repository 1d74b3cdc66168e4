package comments_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

func TestImports(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ctx := sdk.WithClient(t.Context(), &sdk.Client{URL: d.URL, Token: d.Token})
	then := time.Date(2019, 3, 4, 5, 6, 7, 0, time.UTC)
	request := func(id string, r Record) (req commentwire.ReconcileRequest) {
		req.PrimaryID, req.FallbackID = sdk.Comments.SourceIDs("legacy", id, about(r))
		req.Owner, req.Text, req.SourceCreatedBy, req.SourceCreatedAt = about(r), "Text", "cleo", then
		return req
	}
	reconcile := func(c *Client, req commentwire.ReconcileRequest) commentwire.Reconciled {
		return Data[commentwire.Reconciled](c.Post("comments/reconcile", req))
	}

	t.Run("an upsert keeps the source's id, author and time", func(t *testing.T) {
		r := d.Archive(d.open())
		req := request("", r).UpsertRequest
		req.Roles, req.Relations = agents, []commentwire.Relation{{UserID: "ann"}}
		for _, id := range []string{"mail:1@example.test|a+b", "count"} {
			c, err := sdk.Comments.Upsert(ctx, id, req)
			Equal(t, nil, err)
			Equal(t, []any{id, "cleo", then}, []any{c.ID, c.CreatedBy, c.CreatedAt})
			again, err := sdk.Comments.Upsert(ctx, id, commentwire.UpsertRequest{Owner: req.Owner, Text: req.Text, Relations: req.Relations})
			Equal(t, nil, err)
			Equal(t, c, again)
			Equal(t, nil, sdk.Comments.Delete(ctx, c))
		}
		restored, err := sdk.Comments.Upsert(ctx, "count", req)
		Equal(t, nil, err)
		Equal(t, restored, get(d.ann, "count"))
		Equal(t, []string{"Add", "Delete", "Add", "Delete", "Restore"}, told(d.ann, r))
		Equal(t, nil, told(d.cleo, r))

		put := func(c *Client, id string, body Values) *Answer {
			body["Text"] = "x"
			return c.Do(http.MethodPut, "comments/"+id, body)
		}
		Equal(t, 403, put(d.ann, "x", on(r, Values{})).Status)
		put(d.Client, "count", on(d.open(), Values{})).Fails(409, "comments.ownerMismatch@Owner")
		put(d.Client, "-x", on(r, Values{})).Fails(422, "comments.id.invalid")
		put(d.Client, "x", on(r, Values{"SourceCreatedBy": "nobody"})).Fails(422, "comments.sourceCreatorNotFound@SourceCreatedBy")
		put(d.Client, "x", on(r, Values{"SourceCreatedAt": "2999-01-01T00:00:00Z"})).Fails(422, "resources.sourceTime.invalid@SourceCreatedAt")
	})

	t.Run("a replay of a reconciliation writes nothing", func(t *testing.T) {
		a, b := d.open(), d.open()
		first := reconcile(d.Key("first"), request("1", a))
		Equal(t, commentwire.Reconciled{Outcome: commentwire.PrimaryCreated, EffectiveID: request("1", a).PrimaryID, RowVersion: "1", Changed: true}, first)
		Equal(t, false, reconcile(d.Client, request("1", a)).Changed)
		moved, err := sdk.Comments.Reconcile(ctx, request("1", b))
		Equal(t, nil, err)
		Equal(t, commentwire.PrimaryReassigned, moved.Outcome)

		first.Replayed = true
		Equal(t, first, reconcile(d.Key("first"), request("1", a)))
		d.Key("first").Post("comments/reconcile", request("1", b)).Fails(409, "security.idempotency.keyReuse")
		Equal(t, []string{"Add", "MoveOut", "MoveIn"}, append(told(d.ann, a), told(d.ann, b)...))
		tryMove(d.Client, get(d.Client, first.EffectiveID), a).Fails(409, reserved)
		edit(d.cleo, get(d.cleo, first.EffectiveID), Values{"Text": "Still mine"})
	})

	t.Run("a binding outlives its owner", func(t *testing.T) {
		a, b := d.open(), d.open()
		reconcile(d.Client, request("2", a))
		d.TryDelete(d.Archive(a)).OK()
		Equal(t, 0, d.DB.Int(`SELECT count(*) FROM purlin.comments WHERE owner_id = $1 AND markdown <> ''`, a.ID))
		Equal(t, commentwire.FallbackCreated, reconcile(d.Client, request("2", b)).Outcome)
	})

	t.Run("competing reconciliations and deletes leave one comment at most", func(t *testing.T) {
		other, owners := d.Another(), []Record{d.open(), d.open(), d.open(), d.open()}
		for round := range 4 {
			id := fmt.Sprint("race", round)
			c := get(d.Client, reconcile(d.Client, request(id, owners[0])).EffectiveID)
			for _, a := range Together(9, func(i int) *Answer {
				if i == round {
					return tryDelete(d.Client, c)
				}
				return []*Client{d.Client, other.Client}[i%2].Post("comments/reconcile", request(id, owners[i%4]))
			}) {
				Equal(t, true, a.Status == 200 || a.Status == 409)
			}
			Equal(t, true, d.DB.Int(`SELECT count(*) FROM purlin.comments WHERE starts_with(id, $1) AND deleted_at IS NULL`, c.ID) <= 1)
			last := reconcile(d.Client, request(id, owners[1]))
			Equal(t, about(owners[1]), get(d.Client, last.EffectiveID).Owner)
			Equal(t, round+1, len(texts(d.Client, owners[1], "")))
		}
		Equal(t, 0, Deadlocks(t, d.Workspace, other))
	})
}
