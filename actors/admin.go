package actors

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

const streamPath = "admin/actors/{type}/{id}"

// ErrNoReason reports a cancel that does not say why.
var ErrNoReason = fault.Refused("actors.saga.reasonRequired", "Cancelling a saga needs a Reason.")

// cancelledCode is that of the failure of a saga that an administrator has cancelled.
const cancelledCode = "actors.saga.cancelled"

// typeID takes a type's key or its id. Streams outlast their type's declaration.
func typeID(call *op.Call, name string) string {
	if typ, err := functions.FindActorType(call.Config, name, false); err == nil {
		return typ.ID
	}
	return name
}

func streamOf(call *op.Call) actor.Stream {
	return actor.Stream{Type: typeID(call, call.Param("type")), ID: call.Param("id")}
}

func (m *Module) readOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "streams.list", Method: http.MethodGet, Path: "admin/actors", Access: op.Administrators,
			Summary: "List the streams of actors and sagas, newest first", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
		}, m.list),
		op.Read(op.Spec{
			Name: "streams.get", Method: http.MethodGet, Path: streamPath, Access: op.Administrators, Live: true,
			Summary: "Get a stream. For a saga, it says what that waits for or why it has failed", Errors: []*fault.Code{ErrNotFound},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (actorwire.Stream, error) {
			h, err := readHead(ctx, m.pool, streamOf(call))
			return h.wire(), err
		}),
		op.Read(op.Spec{
			Name: "streams.events", Method: http.MethodGet, Path: streamPath + "/events", Access: op.Administrators,
			Summary: "Read a stream's events, oldest first. A cursor is a version", Errors: []*fault.Code{ErrNotFound, op.ErrBadLimit, op.ErrBadCursor},
		}, m.events),
	}
}

func (m *Module) list(ctx context.Context, call *op.Call, req actorwire.StreamsRequest) (page wire.Page[actorwire.Stream], _ error) {
	if req.Status != "" && !slices.Contains(req.Status.Enum(), req.Status) {
		return page, strictjson.ErrMalformed.Msgf("Status is one of %s.", fault.Choices(req.Status.Enum())).At("Status")
	}
	heads, err := op.PageBackwards(req.PageRequest, func(h head) uuid.UUID { return h.id }, func(before uuid.UUID, limit int) ([]head, error) {
		where := pg.Where{Args: pg.Args{before, limit}}
		where.If(req.Type != "", "type = %s", typeID(call, req.Type), "text")
		if where.If(req.Status != "", "status = %s", req.Status, "text"); req.Stuck {
			where.SQL += " AND stuck"
		}
		rows, _ := m.pool.Query(ctx, `SELECT `+headColumns+` FROM purlin.streams WHERE id < $1`+where.SQL+` ORDER BY id DESC LIMIT $2`, where.Args...)
		return pgx.CollectRows(rows, scanHead)
	})
	for _, h := range heads.Items {
		h.saga.Result = nil // It may be large.
		page.Items = append(page.Items, h.wire())
	}
	page.NextCursor = heads.NextCursor
	return page, err
}

func (m *Module) events(ctx context.Context, call *op.Call, req wire.PageRequest) (page wire.Page[actorwire.Event], _ error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	reached, err := strconv.ParseInt(cmp.Or(req.Cursor, "0"), 10, 64)
	if err != nil || reached < 0 {
		return page, op.ErrBadCursor
	}
	h, err := readHead(ctx, m.pool, streamOf(call))
	if err != nil {
		return page, err
	}
	err = events.ReadStreams(ctx, m.pool, contextOf(h.Type), []changelog.Position{{ID: h.id, Version: reached}}, limit, func(entry *wire.LogEntry, data actorwire.EventData) {
		page.Items, reached = append(page.Items, actorwire.Event{Record: data.Record, At: entry.At, Origin: entry.Origin}), data.Version
	})
	if reached < h.version {
		page.NextCursor = new(pg.Version(reached))
	}
	return page, err
}

func (m *Module) steerOperations() []*op.Operation {
	codes := []*fault.Code{ErrNotFound, ErrFinished}
	return []*op.Operation{
		op.Batched(op.Spec{
			Name: "sagas.resume", Method: http.MethodPost, Path: streamPath + "/resume", Access: op.Administrators,
			Summary: "Have a saga try to go on now, instead of after its pause", Errors: codes,
		}, func(ctx context.Context, call *op.Call, none wire.None) (wire.None, error) {
			return none, m.steer(ctx, call, "saga.Resume", none, func(w *write) error {
				w.wakeAt, w.changed = new(call.Now), true
				return nil
			})
		}),
		op.Batched(op.Spec{
			Name: "sagas.cancel", Method: http.MethodPost, Path: streamPath + "/cancel", Access: op.Administrators,
			Summary: "Make a saga fail. Its steps are undone, unless Force ends it at once", Errors: append(codes, ErrNoReason),
		}, func(ctx context.Context, call *op.Call, req actorwire.CancelRequest) (none wire.None, _ error) {
			if !value.IsStorable(req.Reason) {
				return none, op.ErrBadText.New().At("Reason")
			} else if strings.TrimSpace(req.Reason) == "" {
				return none, ErrNoReason.New().At("Reason")
			}
			return none, m.steer(ctx, call, "saga.Cancel", req, func(w *write) error { return w.cancel(req) })
		}),
	}
}

// steer changes a saga that has not ended, and logs that in the audit trail.
func (m *Module) steer(ctx context.Context, call *op.Call, kind string, request any, do func(*write) error) error {
	stream := streamOf(call)
	typ, err := functions.FindActorType(call.Config, stream.Type, true)
	if err != nil { // No deploy drops a type that has unfinished sagas.
		return ErrNotFound
	}
	var refused error
	c := &change{call: call, typ: typ, stream: stream, decide: func(w *write) error {
		if refused = nil; !w.isSaga() {
			refused = ErrNotFound
		} else if w.saga.Status.IsFinal() {
			refused = ErrFinished
		} else {
			w.tx.Receipt(call.Key, []byte("{}"))
			return cmp.Or(do(w), call.Audit(w.tx, kind, stream.Type+"/"+stream.ID, request))
		}
		return nil
	}}
	err = m.apply(ctx, c)
	call.Replayed = c.replay != nil
	return cmp.Or(err, refused)
}

func (w *write) cancel(req actorwire.CancelRequest) error {
	failure := actor.Failure{Code: cancelledCode, Reason: req.Reason}
	var event actor.SagaEvent = actor.Compensating{Failure: failure}
	if req.Force {
		if event, w.turn = (actor.Failed{Failure: failure}), w.turn+1; w.saga.Effect != uuid.Nil {
			journal.Fence(w.tx.Batch, []uuid.UUID{w.saga.Effect}, []int{math.MaxInt32})
		}
	} else if w.saga.Status == actor.StatusCompensating {
		return nil
	}
	record, err := actor.RecordOf(event)
	return cmp.Or(err, w.append([]actor.Record{record}, 0))
}
