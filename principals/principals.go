// Package principals owns users, roles, groups and sign-in. It tells the rest of the host who a
// token stands for, and which roles exist.
package principals

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// The tables that other modules' foreign keys may point to.
const (
	UsersTable  = "purlin.users"
	RolesTable  = "purlin.roles"
	GroupsTable = "purlin.groups"
)

// The errors that users, roles and groups share.
var (
	ErrInvalid   = fault.Refused("principals.invalid", "A member of a user, role or group is missing or not valid.")
	ErrDuplicate = fault.Conflict("principals.duplicate", "Another user, role or group has this id, name, address or identity.")
	ErrInUse     = fault.Conflict("principals.inUse", "The role or group still has members, or something names it.")
)

// Module is the host's principals.
type Module struct {
	// Publishers each list, by permission, the keys of the functions that ask for it.
	Publishers []func(*config.Snapshot) map[string][]string
	// RoleUsers each name something that relies on a role, or give "".
	RoleUsers []func(snapshot *config.Snapshot, role string) string

	dispatcher      *op.Dispatcher
	pool            *pgxpool.Pool
	sessionLifetime time.Duration
	cost            Cost
	callers         callerCache
	hashing         *turns
	// discovered holds what each issuer says of itself, as a discovery.
	discovered sync.Map
}

// New makes the module, and registers its parts of the configuration.
func New(dispatcher *op.Dispatcher, sessionLifetime time.Duration, cost Cost) *Module {
	m := &Module{dispatcher: dispatcher, pool: dispatcher.Runner.Pool, sessionLifetime: sessionLifetime, cost: cost, hashing: newTurns()}
	store := dispatcher.Runner.Config
	config.Register(store, RolesPart, loadRoles)
	config.Register(store, providersPart, loadProviders)
	store.OnRevoked(m.callers.drop)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat(m.signInOperations(), m.tokenOperations(), m.userOperations(), m.groupOperations(), m.roleOperations(),
		m.permissionOperations(), providerOperations(), m.oidcOperations(), identityOperations(), m.directoryOperations())
}

// Sweep removes expired tokens, and wrong passwords that no longer count.
func (m *Module) Sweep(ctx context.Context) error {
	_, err := m.pool.Exec(ctx, `
		WITH expired AS (DELETE FROM purlin.tokens WHERE expires_at < $1)
		DELETE FROM purlin.sign_in_debts WHERE paid_at < $1`, m.dispatcher.Clock())
	return err
}

// write runs a transaction for work that no journal covers, and that relies on no configuration.
func (m *Module) write(ctx context.Context, work func(*txn.Tx) error) error {
	return m.dispatcher.Runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error {
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		return work(tx)
	})
}

// QueueUsers queues the query that reports each of the ids that a user has, or had.
func QueueUsers(batch *pgx.Batch, ids []string, found func(id string, deleted bool)) {
	queueFound(batch, UsersTable, ids, found)
}

// QueueGroups is QueueUsers for groups.
func QueueGroups(batch *pgx.Batch, ids []string, found func(id string, deleted bool)) {
	queueFound(batch, GroupsTable, ids, found)
}

func queueFound(batch *pgx.Batch, table string, ids []string, found func(id string, deleted bool)) {
	if len(ids) == 0 {
		return
	}
	batch.Queue(`SELECT id, deleted_at IS NOT NULL FROM `+table+` WHERE id = ANY($1)`, ids).Query(func(rows pgx.Rows) error {
		var id string
		var deleted bool
		_, err := pgx.ForEachRow(rows, []any{&id, &deleted}, func() error { found(id, deleted); return nil })
		return err
	})
}
