package main

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/secrets"
)

// holdCommits makes the commit of an event "held.…" wait for a lock, by when its entry has its id. "held.undone" then fails.
const holdCommits = `
	CREATE FUNCTION public.hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN
		PERFORM pg_advisory_xact_lock_shared(4711);
		ASSERT NEW.kind NOT LIKE '%undone';
		RETURN NULL;
	END $$`

func TestEventThatCommitsLateIsNotMissed(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	m, db := newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+url, "PURLIN_MASTER_KEY="+secrets.NewMasterKey()), pgtest.Open(t, url)
	here := m.serve("serve", "--data", "here").client().SignIn("owner", Password)
	there := here.At(m.serve("serve", "--data", "there").url)
	here.Apply(thing).OK()
	db.Run(holdCommits)
	db.Run(`CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON purlin.changes INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.kind LIKE '%held.%') EXECUTE FUNCTION public.hold()`)
	streams := []*Stream{here.Listen(""), there.Listen("")}
	start := streams[0].LastID

	release := db.Hold(`SELECT pg_advisory_xact_lock(4711)`)
	late := Later(func() *Answer { return here.Post("events", Values{"Type": "held.late"}) })
	db.AwaitWaiters(1)
	undone := Later(func() *Answer { return there.Post("events", Values{"Type": "held.undone"}) })
	db.AwaitWaiters(2)
	early := there.Create("thing", Values{})
	paged := Later(func() *Answer { return there.Get("events?After=" + start) })
	pgtest.Eventually(t, "readers to wait for the late commit", func() bool {
		return db.Int(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
			AND query LIKE '%virtualtransaction = ANY%' AND query_start > (SELECT max(at) + interval '0.5 s' FROM purlin.changes)`) > 0
	})
	release()
	Equal(t, []int{200, 500}, []int{late().Status, undone().Status})

	want := Data[eventwire.Feed](paged()).Items
	Equal(t, []string{"held.late", "record.Create"}, []string{want[0].Type, want[1].Type})
	last := here.Create("thing", Values{})
	for _, stream := range streams {
		Equal(t, want, stream.Until(early))
		Equal(t, 1, len(stream.Until(last)))
	}
	Equal(t, 3, len(here.Feed(start, "").Items))
}
