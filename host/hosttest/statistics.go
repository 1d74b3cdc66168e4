package hosttest

import (
	"testing"

	"github.com/purlin/purlin/internal/pgtest"
)

// Statistic stops the hosts, since sessions report their counts when they end, and then returns
// the number that a query of PostgreSQL's statistics gives.
func Statistic(t testing.TB, query string, hosts ...*Workspace) int {
	t.Helper()
	db := hosts[0].DB
	for _, w := range hosts {
		if err := w.Host.Stop(); err != nil {
			t.Fatal(err)
		}
	}
	db.Reset()
	pgtest.Eventually(t, "the hosts' sessions to end", func() bool {
		return db.Int(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'`) == 1
	})
	return db.Int(query)
}

// Deadlocks stops the hosts, and returns how many deadlocks their database has seen.
func Deadlocks(t testing.TB, hosts ...*Workspace) int {
	t.Helper()
	return Statistic(t, `SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()`, hosts...)
}
