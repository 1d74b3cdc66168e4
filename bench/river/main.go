// Command river works a backlog of empty jobs with River alone, and prints how many it did in a second.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

const schema = "river_alone"

var (
	count    = flag.Int("jobs", 3000, "size of the backlog")
	workers  = flag.Int("workers", 100, "jobs at once")
	cooldown = flag.Duration("cooldown", river.FetchCooldownDefault, "least time between two fetches")
)

type empty struct{}

func (empty) Kind() string { return "empty" }

func main() {
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, url string) error {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	client, err := fill(ctx, pool)
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		return err
	}
	for left := true; left; time.Sleep(200 * time.Millisecond) {
		if err := pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+schema+`.river_job WHERE state IN ('available', 'running'))`).Scan(&left); err != nil {
			return err
		}
	}
	var rate float64
	err = pool.QueryRow(ctx, `
		SELECT count(*) / extract(epoch FROM max(finalized_at) - min(attempted_at)) FROM `+schema+`.river_job WHERE state = 'completed'`).Scan(&rate)
	if err != nil {
		return err
	}
	fmt.Println(rate)
	if err := client.Stop(ctx); err != nil {
		return err
	}
	_, err = pool.Exec(ctx, `DROP SCHEMA `+schema+` CASCADE`)
	return err
}

// fill makes River's tables and the backlog.
func fill(ctx context.Context, pool *pgxpool.Pool) (*river.Client[pgx.Tx], error) {
	driver, quiet := riverpgxv5.New(pool), slog.New(slog.DiscardHandler)
	if _, err := pool.Exec(ctx, `CREATE SCHEMA `+schema); err != nil {
		return nil, err
	}
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Schema: schema, Logger: quiet})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return nil, err
	}
	known := river.NewWorkers()
	river.AddWorker(known, river.WorkFunc(func(context.Context, *river.Job[empty]) error { return nil }))
	client, err := river.NewClient(driver, &river.Config{
		Schema: schema, Logger: quiet, Workers: known, FetchCooldown: *cooldown, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: *workers}},
	})
	if err == nil {
		_, err = client.InsertManyFast(ctx, slices.Repeat([]river.InsertManyParams{{Args: empty{}}}, *count))
	}
	if err == nil {
		_, err = pool.Exec(ctx, `ANALYZE `+schema+`.river_job`)
	}
	return client, err
}
