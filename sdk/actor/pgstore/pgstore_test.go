package pgstore_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/actor/pgstore"
	"github.com/purlin/purlin/sdk/actor/storetest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func open(t *testing.T, url, schema string) *pgstore.Store {
	pool, err := pgxpool.New(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	store, err := pgstore.New(t.Context(), pool, schema)
	if err != nil {
		t.Error(err)
	}
	return store
}

func TestConformance(t *testing.T) {
	t.Parallel()
	url := pgtest.Empty(t)
	storetest.Run(t, func(t *testing.T) actor.Store { return open(t, url, `"`+t.Name()) })
}

func TestProgramsStartTogetherAndShareCommits(t *testing.T) {
	t.Parallel()
	url := pgtest.Empty(t)
	var all sync.WaitGroup
	stores := make([]*pgstore.Store, 4)
	for i := range stores {
		all.Go(func() { stores[i] = open(t, url, "actors") })
	}
	all.Wait()

	db := pgtest.Open(t, url)
	release := db.Hold(`LOCK TABLE actors.events`)
	for i := range 100 {
		all.Go(func() {
			if err := stores[0].Append(t.Context(), actor.Stream{Type: "a", ID: fmt.Sprint(i)}, 0, []actor.Record{{Version: 1, Name: "a", Data: []byte(`1`)}}); err != nil {
				t.Error(err)
			}
		})
	}
	db.AwaitWaiters(2)
	release()
	all.Wait()
	if rows, commits := db.Int(`SELECT count(*) FROM actors.events`), db.Int(`SELECT count(DISTINCT xmin::text) FROM actors.events`); rows != 100 || commits > 50 {
		t.Errorf("%d appends took %d commits", rows, commits)
	}
}
