package boards

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxGoalLength is the most characters in a cycle's goal.
const MaxGoalLength = 10_000

// The errors of cycles.
var (
	ErrNoCycle      = fault.NotFound("boards.cycle.notFound", "The board has no such cycle.")
	ErrBadCycle     = fault.Refused("boards.cycle.invalid", "A cycle has a Key of letters, digits and the signs _.-, a name of one line, and no end before its start.")
	ErrCycleState   = fault.Conflict("boards.cycle.wrongState", "The cycle's state does not allow this.")
	ErrCycleTaken   = fault.Conflict("boards.cycle.duplicate", "Another cycle of the board has this key.").For("cycle_key_is_unique")
	ErrAnotherCycle = fault.Conflict("boards.cycle.anotherIsActive", "Another cycle of the board is active. Close it first.").For("one_cycle_is_active")
	ErrCycleInUse   = fault.Conflict("boards.cycle.hasItems", "Items are still in the cycle.")
)

var (
	cycleCreated = events.DeclareAttached(boardwire.CycleCreatedEvent)
	cycleUpdated = events.DeclareAttached(boardwire.CycleUpdatedEvent)
	cycleStarted = events.DeclareAttached(boardwire.CycleStartedEvent)
	cycleClosed  = events.DeclareAttached(boardwire.CycleClosedEvent)
	cycleDeleted = events.DeclareAttached(boardwire.CycleDeletedEvent)
)

var cycleKeyPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,127}$`)

const (
	cyclesPath = boardPath + "/cycles"
	cyclePath  = cyclesPath + "/{cycle}"
)

// cycle is one as it is stored.
type cycle struct {
	boardwire.Cycle
	version, place int64
}

const selectCycles = `SELECT key, version, place, state, display_name, goal, starts_at, ends_at FROM purlin.board_cycles WHERE board = $1 `

func scanCycle(row pgx.CollectableRow) (c cycle, _ error) {
	err := row.Scan(&c.Key, &c.version, &c.place, &c.State, &c.DisplayName, &c.Goal, &c.StartsAt, &c.EndsAt)
	c.RowVersion, c.StartsAt, c.EndsAt = pg.Version(c.version), asStored(c.StartsAt), asStored(c.EndsAt)
	return c, err
}

func asStored(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.UTC().Truncate(time.Microsecond))
}

// readCycle takes the clause of a lock, or "".
func (b *board) readCycle(ctx context.Context, db pg.Querier, key, lock string) (cycle, error) {
	rows, _ := db.Query(ctx, selectCycles+`AND key = $2 `+lock, b.ID, key)
	c, err := pgx.CollectExactlyOneRow(rows, scanCycle)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoCycle
	}
	return c, err
}

// lockCycle returns the cycle in the call's path, if it has the version and one of the states.
func (b *board) lockCycle(ctx context.Context, call *op.Call, db pg.Querier, rowVersion string, states ...boardwire.CycleState) (cycle, error) {
	c, err := b.readCycle(ctx, db, call.Param("cycle"), "FOR UPDATE")
	if err != nil {
		return c, err
	} else if problem := op.CheckRowVersion(rowVersion, c.RowVersion); problem != nil {
		return c, problem
	} else if !slices.Contains(states, c.State) {
		return c, ErrCycleState.Msgf("The cycle %s is %s.", c.Key, c.State)
	}
	return c, nil
}

// store writes the next version of a cycle, or with cycleDeleted removes it. Its event is for those who may view every item.
func (b *board) store(call *op.Call, tx *txn.Tx, event events.Attached, c cycle) boardwire.Cycle {
	c.RowVersion = pg.Version(c.version + 1)
	args := []any{b.ID, c.Key, c.version + 1, c.State, c.DisplayName, c.Goal, c.StartsAt, c.EndsAt}
	switch event {
	case cycleCreated:
		tx.Batch.Queue(`INSERT INTO purlin.board_cycles (board, key, version, state, display_name, goal, starts_at, ends_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, args...)
	case cycleDeleted:
		tx.Batch.Queue(`DELETE FROM purlin.board_cycles WHERE board = $1 AND key = $2`, args[:2]...)
	default:
		tx.Batch.Queue(`UPDATE purlin.board_cycles SET (version, state, display_name, goal, starts_at, ends_at) = ($3, $4, $5, $6, $7, $8) WHERE board = $1 AND key = $2`, args...)
	}
	tx.Log(event.Entry(call, resource.Ref{Context: b.ID}, nil, boardwire.CycleChange{Board: b.name, Cycle: c.Key, RowVersion: c.RowVersion}, c.Cycle))
	return c.Cycle
}

// managed finds the board in the call's path, for a caller who manages its cycles. A rollover counts and
// changes every item, so that takes access to them all.
func (m *Module) managed(call *op.Call) (named, error) {
	b, err := m.viewable(call)
	if err == nil {
		err = b.requireManager(call)
	}
	return b, err
}

func (b named) requireManager(call *op.Call) (err error) {
	switch {
	case op.Administrators.Allows(call.Caller):
	case !b.AllowsAll(call, entitywire.View) || !b.AllowsAll(call, entitywire.Update):
		err = op.ErrForbidden.Msgf("Cycles are managed by those who may view and update every item of the board.")
	case len(b.process.CycleRoles) > 0 && !slices.ContainsFunc(b.process.CycleRoles, call.Caller.Has):
		err = op.ErrForbidden.Msgf("None of your roles is among the board's CycleRoles.")
	}
	if err == nil && b.process.Inactive {
		err = ErrInactive
	}
	return err
}

func cycleSpec(name, method, path, summary string, errors ...*fault.Code) op.Spec {
	return op.Spec{
		Name: "cycles." + name, Method: method, Path: path, Summary: summary, Access: op.SignedIn,
		Errors: append([]*fault.Code{model.ErrNoDefinition, ErrNoCycle, ErrCycleState, ErrInactive, op.ErrStaleRowVersion}, errors...),
	}
}

// managing declares a change of one cycle. Its caller is admitted before a replay too.
func (m *Module) managing[Req any](spec op.Spec, change func(context.Context, *op.Call, *txn.Tx, *board, Req) (events.Attached, cycle, error)) *op.Operation {
	return op.Prepared(spec, func(ctx context.Context, call *op.Call, req Req) (op.Write[boardwire.Cycle], error) {
		b, err := m.managed(call)
		return func(tx *txn.Tx) (boardwire.Cycle, error) {
			event, c, err := change(ctx, call, tx, b.board, req)
			if err != nil {
				return c.Cycle, err
			}
			return b.store(call, tx, event, c), nil
		}, err
	})
}

func (m *Module) cycleOperations() []*op.Operation {
	return append(m.rolloverOperations(),
		op.Read(cycleSpec("list", http.MethodGet, cyclesPath, "List a board's cycles, newest first", op.ErrBadLimit, op.ErrBadCursor), m.cycles),
		op.Read(cycleSpec("get", http.MethodGet, cyclePath, "Get a cycle"), func(ctx context.Context, call *op.Call, _ wire.None) (boardwire.Cycle, error) {
			b, err := m.viewable(call)
			if err != nil {
				return boardwire.Cycle{}, err
			}
			c, err := b.readCycle(ctx, m.runner.Pool, call.Param("cycle"), "")
			return c.Cycle, err
		}),
		m.managing(cycleSpec("create", http.MethodPost, cyclesPath, "Plan a cycle", ErrBadCycle, ErrCycleTaken),
			func(_ context.Context, _ *op.Call, _ *txn.Tx, _ *board, given boardwire.Cycle) (events.Attached, cycle, error) {
				c := cycle{Key: given.Key, State: boardwire.CyclePlanned}
				err := c.take(given)
				return cycleCreated, c, err
			}),
		m.managing(cycleSpec("replace", http.MethodPut, cyclePath, "Change a cycle's name, goal or times", ErrBadCycle),
			func(ctx context.Context, call *op.Call, tx *txn.Tx, b *board, given boardwire.Cycle) (events.Attached, cycle, error) {
				c, err := b.lockCycle(ctx, call, tx.DB(), given.RowVersion, boardwire.CyclePlanned, boardwire.CycleActive)
				if err == nil {
					err = c.take(given)
				}
				return cycleUpdated, c, err
			}),
		m.managing(cycleSpec("start", http.MethodPost, cyclePath+"/start", "Make a planned cycle the active one", ErrAnotherCycle),
			func(ctx context.Context, call *op.Call, tx *txn.Tx, b *board, req boardwire.VersionRequest) (events.Attached, cycle, error) {
				c, err := b.lockCycle(ctx, call, tx.DB(), req.RowVersion, boardwire.CyclePlanned)
				c.State = boardwire.CycleActive
				return cycleStarted, c, err
			}),
		m.managing(cycleSpec("delete", http.MethodDelete, cyclePath, "Delete a planned cycle that no item is in", ErrCycleInUse),
			func(ctx context.Context, call *op.Call, tx *txn.Tx, b *board, req boardwire.VersionRequest) (events.Attached, cycle, error) {
				c, err := b.lockCycle(ctx, call, tx.DB(), req.RowVersion, boardwire.CyclePlanned)
				var used bool
				if err == nil {
					err = tx.DB().QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+b.Table+` r WHERE `+present+b.cycle.SQL("r")+` = $1)`, c.Key).Scan(&used)
				}
				if used {
					err = ErrCycleInUse
				}
				return cycleDeleted, c, err
			}),
	)
}

// take sets what a request may.
func (c *cycle) take(given boardwire.Cycle) error {
	c.DisplayName, c.Goal, c.StartsAt, c.EndsAt = given.DisplayName, given.Goal, asStored(given.StartsAt), asStored(given.EndsAt)
	isOutOfRange := func(t *time.Time) bool { return t != nil && value.OfDate(*t).IsNull() }
	switch {
	case !cycleKeyPattern.MatchString(c.Key) || cmp.Or(given.Key, c.Key) != c.Key:
		return ErrBadCycle.Msgf("A cycle's Key has letters, digits and the signs _.- and never changes.").At("Key")
	case cmp.Or(given.State, c.State) != c.State:
		return ErrBadCycle.Msgf("A cycle changes its State by start and close.").At("State")
	case !isLine(c.DisplayName):
		return ErrBadCycle.New().At("DisplayName")
	case utf8.RuneCountInString(c.Goal) > MaxGoalLength || !value.IsStorable(c.Goal):
		return ErrBadCycle.Msgf("A Goal has %d characters at most, and no NUL.", MaxGoalLength).At("Goal")
	case isOutOfRange(c.StartsAt) || isOutOfRange(c.EndsAt) || c.StartsAt != nil && c.EndsAt != nil && c.EndsAt.Before(*c.StartsAt):
		return ErrBadCycle.New().At("EndsAt")
	}
	return nil
}

func (m *Module) cycles(ctx context.Context, call *op.Call, req boardwire.CyclesRequest) (page wire.Page[boardwire.Cycle], _ error) {
	b, err := m.viewable(call)
	limit, badLimit := op.Limit(req.Limit)
	before, badCursor := op.Before(req.Cursor)
	if err = cmp.Or(err, badLimit, badCursor); err != nil {
		return page, err
	} else if req.State != "" && !slices.Contains(req.State.Enum(), req.State) {
		return page, ErrBadRequest.Msgf("State is one of %s.", fault.Choices(req.State.Enum())).At("State")
	}
	rows, _ := m.runner.Pool.Query(ctx, selectCycles+`AND place < $2 AND $3 IN ('', state) ORDER BY place DESC LIMIT $4`, b.ID, before, req.State, limit+1)
	all, err := pgx.CollectRows(rows, scanCycle)
	stored := op.PageOf(all, limit, func(c cycle) string { return pg.Version(c.place) })
	for _, c := range stored.Items {
		page.Items = append(page.Items, c.Cycle)
	}
	page.NextCursor = stored.NextCursor
	return page, err
}

// cycleStates holds those of the cycles that some steps ask about, by board and key.
type cycleStates map[[2]string]boardwire.CycleState

// cycleKey names the cycle that the step must know the state of, or is "".
func (s *step) cycleKey() string {
	if s.cycle != nil {
		return *s.cycle
	} else if s.Old != nil && s.board.IsClosed(s.Old) && s.board.isOpen(s.New) {
		return s.New[s.board.cycle.Slot].Text()
	}
	return ""
}

// queue keeps the cycle from being deleted meanwhile. A close keeps every writer of items out.
func (states cycleStates) queue(batch *pgx.Batch, s *step) {
	name := [2]string{s.board.ID, s.cycleKey()}
	if _, asked := states[name]; asked || !cycleKeyPattern.MatchString(name[1]) {
		return
	}
	states[name] = ""
	batch.Queue(selectCycles+`AND key = $2 FOR KEY SHARE`, name[0], name[1]).Query(func(rows pgx.Rows) error {
		found, err := pgx.CollectRows(rows, scanCycle)
		for _, c := range found {
			states[name] = c.State
		}
		return err
	})
}

// settle gives the item its cycle. One that is reopened leaves a cycle that has closed.
func (states cycleStates) settle(s *step) *fault.Error {
	key := s.cycleKey()
	switch state := states[[2]string{s.board.ID, key}]; {
	case s.cycle == nil && state != boardwire.CycleClosed:
		return nil
	case s.cycle == nil || key == "":
		s.New[s.board.cycle.Slot] = value.Value{}
	case state == "":
		return ErrNoCycle.New().At("Cycle")
	case state == boardwire.CycleClosed && s.board.isOpen(s.New):
		return ErrCycleState.Msgf("The cycle %s is closed.", key).At("Cycle")
	default:
		s.New[s.board.cycle.Slot] = value.OfText(key)
	}
	return nil
}
