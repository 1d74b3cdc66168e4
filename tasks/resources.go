package tasks

import (
	"cmp"
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// prefix, before a task definition's key, makes the id of a context of resources.
type prefix string

// The contexts of a definition's tasks, and of its instructions.
const (
	taskPrefix         prefix = "task:"
	instructionsPrefix prefix = "instructions:"
)

func (p prefix) of(key string) string { return string(p) + key }

// definition returns that of a context, or nil.
func (p prefix) definition(s *setup, contextID string) *definition {
	if key, starts := strings.CutPrefix(contextID, string(p)); starts {
		return s.definitions[key]
	}
	return nil
}

// Context implements resource.Owner.
func (p prefix) Context(call *op.Call, key string) string {
	if !p.Has(call, p.of(key)) {
		return ""
	}
	return p.of(key)
}

// Has implements resource.Owner.
func (p prefix) Has(call *op.Call, contextID string) bool {
	return p.definition(setupPart.In(call.Config), contextID) != nil
}

// querier returns the connection of a transaction, which may be nil, once its queued statements have run.
func (m *Module) querier(ctx context.Context, tx *txn.Tx) (pg.Querier, error) {
	if tx == nil {
		return m.pool, nil
	}
	return tx.DB(), tx.Flush(ctx)
}

// taskOwner lets comments and files attach to tasks, also to finished ones.
type taskOwner struct {
	module *Module
	prefix
}

var actionFor = map[resource.Use]taskwire.Action{resource.Comment: taskwire.Comment, resource.Attach: taskwire.Attach, resource.Detach: taskwire.Attach}

func (t *task) resource() *eventwire.Resource {
	return &eventwire.Resource{Kind: taskwire.TaskKind, Context: t.Definition, ID: t.ID}
}

// Kind implements resource.Owner.
func (taskOwner) Kind() string { return taskwire.TaskKind }

// Open implements resource.Owner.
func (o taskOwner) Open(ctx context.Context, call *op.Call, tx *txn.Tx, ref resource.Ref, need resource.Need) (opened resource.Opened, _ error) {
	db, err := o.module.querier(ctx, tx)
	if err != nil {
		return opened, err
	}
	who, condition := actorOf(call), `id = $1`
	if tx != nil && !need.Unlocked {
		condition += ` FOR NO KEY UPDATE`
	}
	found, err := readTasks(ctx, db, condition, ref.ID)
	if err != nil || found == nil || o.of(found[0].Definition) != ref.Context || !who.sees(found[0]) {
		return opened, cmp.Or[error](err, resource.ErrNoOwner)
	}
	t := found[0]
	if action, needed := actionFor[need.Use]; needed && who.require(t, action) != nil {
		return opened, who.require(t, action)
	}
	return resource.Opened{Ref: ref, Named: *t.resource(), History: true, Number: t.Number}, nil
}

// Scope implements resource.Owner.
func (o taskOwner) Scope(call *op.Call, contextID string) *resource.Scope {
	who := actorOf(call)
	d := o.definition(who.setup, contextID)
	return &resource.Scope{Context: contextID, Kind: o.Kind(), Key: d.Key, Whole: who.mayAlways(taskwire.View, d), From: func(alias string, args *pg.Args) string {
		return "purlin.tasks " + alias + " WHERE " + alias + ".definition = " + args.Bind(d.Key, "text") + " AND " + who.seesSQL(alias, args)
	}}
}

// instructionsOwner has one resource for each definition. Configurators attach its files, and whoever
// can create or sees one of its tasks reads them.
type instructionsOwner struct {
	module *Module
	prefix
}

func instructionsOf(key string) eventwire.Resource {
	return eventwire.Resource{Kind: taskwire.DefinitionKind, Context: key, ID: uuid.NewSHA1(uuid.NameSpaceURL, []byte(instructionsPrefix.of(key)))}
}

// Kind implements resource.Owner.
func (instructionsOwner) Kind() string { return taskwire.DefinitionKind }

// Open implements resource.Owner.
func (o instructionsOwner) Open(ctx context.Context, call *op.Call, tx *txn.Tx, ref resource.Ref, need resource.Need) (opened resource.Opened, _ error) {
	db, err := o.module.querier(ctx, tx)
	if err != nil {
		return opened, err
	}
	var args pg.Args
	scope, visible := o.Scope(call, ref.Context), false
	sql := "SELECT " + scope.SeesSQL(args.Bind(ref.ID, "uuid"), &args)
	if tx != nil && !need.Unlocked {
		if _, err := db.Exec(ctx, `SELECT pg_advisory_xact_lock($1, 0)`, pg.LockInstructions); err != nil {
			return opened, err
		}
	}
	if err := db.QueryRow(ctx, sql, args...).Scan(&visible); err != nil || !visible {
		return opened, cmp.Or[error](err, resource.ErrNoOwner)
	} else if need.Use != resource.Read && (actionFor[need.Use] != taskwire.Attach || !op.Configurators.Allows(call.Caller)) {
		return opened, op.ErrForbidden.Msgf("Instructions take only files, and only from %s.", op.Configurators.Name)
	}
	return resource.Opened{Ref: ref, Named: instructionsOf(scope.Key)}, nil
}

// Scope implements resource.Owner.
func (o instructionsOwner) Scope(call *op.Call, contextID string) *resource.Scope {
	who := actorOf(call)
	d := o.definition(who.setup, contextID)
	whole := op.Configurators.Allows(call.Caller) || who.mayCreate(d)
	return &resource.Scope{Context: contextID, Kind: o.Kind(), Key: d.Key, Whole: whole, From: func(alias string, args *pg.Args) string {
		from := "(SELECT " + args.Bind(instructionsOf(d.Key).ID, "uuid") + " AS id) " + alias + " WHERE "
		if whole {
			return from + "TRUE"
		}
		return from + "EXISTS (SELECT FROM purlin.tasks seen WHERE seen.audience && " + args.Bind(who.interests(), "text[]") +
			" AND seen.audience && " + args.Bind([]string{definitionMark + d.Key}, "text[]") + " AND " + who.seesSQL("seen", args) + ")"
	}}
}
