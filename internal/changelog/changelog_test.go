package changelog_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestReaderNeverPassesAnEntryThatCommitsLate(t *testing.T) {
	db, ctx := pgtest.Open(t, pgtest.Database(t)), t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	appending := func(kind string) pgx.Tx {
		tx, err := db.Begin(ctx)
		must(err)
		var entries changelog.Entries
		var batch pgx.Batch
		entries.Add(&wire.LogEntry{Kind: kind, Detail: []byte("{}"), CorrelationID: uuid.New()})
		entries.Queue(&batch)
		must(tx.SendBatch(ctx, &batch).Close())
		return tx
	}
	defer db.Hold(`CREATE TABLE unrelated ()`)() // A long transaction that appends nothing holds no reader up.
	late, undone := appending("late"), appending("undone")
	must(appending("early").Commit(ctx))

	read := make(chan []string)
	go func() {
		entries, err := changelog.Read(ctx, db, 0, 10)
		kinds := []string{}
		for _, e := range entries {
			kinds = append(kinds, e.Kind)
		}
		if err != nil {
			t.Error(err)
		}
		read <- kinds
	}()
	pgtest.Eventually(t, "the reader to watch the lock", func() bool {
		return db.Int(`SELECT count(*) FROM pg_stat_activity WHERE query LIKE '%virtualtransaction = ANY%' AND pid <> pg_backend_pid()`) > 0
	})
	must(appending("after").Commit(ctx)) // A waiting reader holds no writer up.
	must(undone.Rollback(ctx))
	must(late.Commit(ctx))
	if diff := cmp.Diff([]string{"late", "early"}, <-read); diff != "" {
		t.Error(diff)
	}
}
