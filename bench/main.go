// Command bench measures Purlin beside PocketBase and plain PostgreSQL, taking turns on
// this machine. Run it with "make bench", from the top of the repository, with nothing else running.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// The size of the data.
const (
	userCount     = 4
	customerCount = 1000
)

var (
	seconds     = flag.Int("seconds", 3, "length of one measurement")
	rounds      = flag.Int("rounds", 5, "measurements of each figure, of which the median counts")
	ticketCount = flag.Int("tickets", 100_000, "tickets to start with")
	recordCount = flag.Int("records", 1_000_000, "records of the larger collection, in the comparison of sizes")
	onlySystems = flag.String("systems", "pocketbase,purlin,pgbench,footprint,bulk,scale,access,live,jobs,files,comments,transfer,boards,tasks,actors", "what to measure")
	onlyWorks   = flag.String("works", "empty,get,page,call,keyedcall,update,create,hook", "kinds of work to measure")
	onlyConns   = flag.String("connections", "32,1", "numbers of connections, from 32 and 1")
)

func chosen(list *string, name any) bool {
	return slices.Contains(strings.Split(*list, ","), fmt.Sprint(name))
}

// work is one row of the report.
type work struct {
	name, title string
	// script names the work in load.lua and in sql/.
	script string
}

var (
	fromEmpty = work{"empty", "Create, from an empty database", "create"}
	withHook  = work{"hook", "Create with a validation hook", "create"}
	// Reads come first, while both systems hold the same number of tickets.
	works = []work{
		fromEmpty,
		{"get", "Get by id", "get"},
		{"page", "Filtered, sorted page of 50", "page"},
		{"call", "Call of a function", "call"},
		{"keyedcall", "Call of a function, with an operation key", "keyedcall"},
		{"update", "Update", "update"},
		{"create", "Create", "create"},
		withHook,
	}
	connectionCounts = []int{32, 1}
)

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	dir, err := os.MkdirTemp("", "purlin-bench-")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(dir), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	r := &report{figures: map[cell]figure{}}
	systems := slices.DeleteFunc([]system{&pocketBase{}, &purlin{}}, func(s system) bool { return !chosen(onlySystems, s.name()) })
	if err := measureSystems(r, systems, dir); err != nil {
		return err
	}
	for _, part := range []struct {
		name    string
		measure func(*report, string) error
	}{
		{"pgbench", measureFloor}, {"footprint", measureFootprint}, {"bulk", measureBulk}, {"scale", measureScale}, {"access", measureAccess}, {"live", measureLive},
		{"jobs", measureJobs}, {"files", measureFiles}, {"transfer", measureTransfers}, {"comments", measureComments}, {"boards", measureBoards}, {"tasks", measureTasks},
		{"actors", measureActors},
	} {
		if chosen(onlySystems, part.name) {
			if err := part.measure(r, dir); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	r.print()
	return nil
}
