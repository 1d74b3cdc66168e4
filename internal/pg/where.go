package pg

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// CommitLazily lets the transaction, or the batch, commit without waiting for the disk. It is for
// what may be lost, or would simply be done again.
const CommitLazily = `SELECT set_config('synchronous_commit', 'off', true)`

// LeaseLocks ends a transaction whose host falls silent, well before the usual time. It is for one
// that holds a lock which the background work of every host needs.
const LeaseLocks = `SELECT set_config('idle_in_transaction_session_timeout', '10s', true)`

// Where collects the optional conditions of a query.
type Where struct {
	// SQL has " AND " before each.
	SQL string
	Args
}

// If adds a condition, whose %s stands for the value, if the value was given.
func (w *Where) If(given bool, condition string, v any, sqlType string) {
	if given {
		w.SQL += " AND " + fmt.Sprintf(condition, w.Bind(v, sqlType))
	}
}

// deleteStep is how many rows one statement of a sweep removes.
const deleteStep = 10_000

// DeleteInSteps removes the rows that meet a condition, from a table that has an id, in short transactions.
func DeleteInSteps(ctx context.Context, db Querier, table, condition string, args ...any) error {
	sql := fmt.Sprintf(`DELETE FROM %s WHERE id = ANY(ARRAY(SELECT id FROM %[1]s WHERE %s LIMIT %d FOR UPDATE SKIP LOCKED))`, table, condition, deleteStep)
	for {
		if removed, err := db.Exec(ctx, sql, args...); err != nil || removed.RowsAffected() < deleteStep {
			return err
		}
	}
}

// IfAny reads a query only to call found if it has a row.
func IfAny(found func()) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		if rows.Next() {
			found()
		}
		return rows.Err()
	}
}
