// Command actors measures sdk/actor beside Proto.Actor, in turns, and prints a table. Its argument is a database's address.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	callers    = 32
	idleActors = 100_000
	schema     = "actors_alone"
)

var (
	seconds = flag.Int("seconds", 3, "length of one measurement")
	rounds  = flag.Int("rounds", 5, "measurements of each figure, of which the median counts")
)

// counters is so many actors, each of which adds 1 to its count when it is asked.
type counters interface {
	// add returns the new count.
	add(ctx context.Context, actor int) (int64, error)
	close() error
}

// maker makes counters that store an event for each ask or, with no pool, that live in memory.
type maker func(ctx context.Context, pool *pgxpool.Pool, actors int) (counters, error)

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(url string) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return err
	}
	config.MaxConns = callers
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	defer pool.Close()
	fmt.Print("| Asks a second, 32 callers | sdk/actor | Proto.Actor | Ratio |\n|---|--:|--:|--:|\n")
	for _, work := range []struct {
		title  string
		pool   *pgxpool.Pool
		actors int
	}{{"In memory, one actor", nil, 1}, {"In memory, 1,000 actors", nil, 1000}, {"Persisted, one actor", pool, 1}, {"Persisted, 1,000 actors", pool, 1000}} {
		var rates [2][]float64
		for range *rounds {
			for i, newCounters := range []maker{newOurs, newProto} {
				rate, err := measure(ctx, newCounters, work.pool, work.actors)
				if err != nil {
					return fmt.Errorf("%s: %w", work.title, err)
				}
				rates[i] = append(rates[i], rate)
			}
		}
		ours, theirs := median(rates[0]), median(rates[1])
		fmt.Printf("| %s | %.0f | %.0f | %.2f× |\n", work.title, ours, theirs, ours/theirs)
	}
	return printIdleCosts(ctx)
}

func median(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }

// measure also checks that every ask was counted once and, if there is a pool, stored once.
func measure(ctx context.Context, newCounters maker, pool *pgxpool.Pool, actors int) (rate float64, err error) {
	if pool != nil {
		if _, err := pool.Exec(ctx, `DROP SCHEMA IF EXISTS `+schema+` CASCADE; CREATE SCHEMA `+schema); err != nil {
			return 0, err
		}
	}
	c, err := newCounters(ctx, pool, actors)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	var all sync.WaitGroup
	var stop atomic.Bool
	var asks atomic.Int64
	failures, began := make([]error, callers), time.Now()
	time.AfterFunc(time.Duration(*seconds)*time.Second, func() { stop.Store(true) })
	for caller := range callers {
		all.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, time.Hour)
			defer cancel()
			n := int64(0)
			for ; !stop.Load() && failures[caller] == nil; n++ {
				_, failures[caller] = c.add(ctx, rand.N(actors))
			}
			asks.Add(n)
		})
	}
	all.Wait()
	rate = float64(asks.Load()) / time.Since(began).Seconds()

	want, counted := asks.Load()+2*int64(actors), int64(0) // Each was asked once when it was made, and is again now.
	for i := range actors {
		count, err := c.add(ctx, i)
		counted, failures = counted+count, append(failures, err)
	}
	stored := counted
	if pool != nil {
		failures = append(failures, pool.QueryRow(ctx, `SELECT count(*) FROM `+schema+`.events`).Scan(&stored))
	}
	if counted != want || stored != want {
		failures = append(failures, fmt.Errorf("of %d asks, %d were counted and %d stored", want, counted, stored))
	}
	return rate, errors.Join(failures...)
}

func printIdleCosts(ctx context.Context) error {
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc + stats.StackInuse)
	}
	var costs []any
	for _, newCounters := range []maker{newOurs, newOursStoringNothing, newProto} {
		before := inUse()
		c, err := newCounters(ctx, nil, idleActors)
		if err != nil {
			return err
		}
		costs = append(costs, (inUse()-before)/idleActors)
		if err := c.close(); err != nil {
			return err
		}
	}
	fmt.Printf("\nEach of 100,000 idle actors takes %.0f bytes, or %.0f if it is event-sourced. One of Proto.Actor's takes %.0f.\n", costs...)
	return nil
}
