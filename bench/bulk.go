package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	batchSize    = 1000
	rowsPerRound = 50_000
)

// measureBulk times bulk creates of tickets, one request after another. After each round, COPY
// loads the same rows into a twin of their table.
func measureBulk(r *report, parent string) error {
	var host purlin
	defer host.stop()
	s, err := newSession(&host, parent, 0)
	if err != nil {
		return err
	}
	var definition struct{ Data struct{ ID string } }
	if err := host.call("GET", "/api/workspace/admin/entity-definitions/ticket", host.owner, nil, &definition); err != nil {
		return err
	}
	psql := func(args ...string) (string, error) {
		return runClient(s.dir, "psql", append(args, "-XAtq", "-v", "ON_ERROR_STOP=1", "-v", "id="+definition.Data.ID)...)
	}
	if _, err := psql("-f", "bench/sql/twin.sql"); err != nil {
		return err
	}
	var ours, theirs []float64
	for round := range *rounds {
		var bodies []json.RawMessage
		for first := round * rowsPerRound; len(bodies) < rowsPerRound/batchSize; first += batchSize {
			bodies = append(bodies, batchOf(first, func(i int) object { return s.ticket(fmt.Sprint("Ticket ", i), i) }))
		}
		began := time.Now()
		for _, body := range bodies {
			if _, err := host.bulkCreate(s.users[0], "ticket", body); err != nil {
				return err
			}
		}
		ours = append(ours, rowsPerRound/time.Since(began).Seconds())

		printed, err := psql("-v", fmt.Sprint("rows=", rowsPerRound), "-f", "bench/sql/copy.sql")
		var milliseconds float64
		if err == nil {
			_, err = fmt.Sscanf(strings.TrimSpace(printed), "Time: %f", &milliseconds)
		}
		if err != nil {
			return fmt.Errorf("%w: %s", err, printed)
		}
		theirs = append(theirs, rowsPerRound/milliseconds*1000)
		log.Printf("bulk create %.0f rows/s, COPY %.0f rows/s", ours[round], theirs[round])
	}
	r.notef("Bulk create, with history: %.0f rows/s. COPY: %.0f rows/s. Ratio: %.2f", middle(ours), middle(theirs), middle(ours)/middle(theirs))
	return nil
}

func middle[T ~int64 | ~float64](figures []T) T {
	return slices.Sorted(slices.Values(figures))[len(figures)/2]
}

// runClient runs one of PostgreSQL's programs on the database of a data folder.
func runClient(dir, program string, args ...string) (string, error) {
	database, err := privateDatabase(dir)
	if err != nil {
		return "", err
	}
	printed, err := exec.Command(program, append(args, database)...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, printed)
	}
	return string(printed), err
}

// batchOf writes the body of a bulk create.
func batchOf(first int, values func(i int) object) json.RawMessage {
	items := make([]object, batchSize)
	for i := range items {
		items[i] = object{"Values": values(first + i)}
	}
	body, _ := json.Marshal(object{"Items": items}) // The values are texts, numbers and times.
	return body
}

func (p *purlin) bulkCreate(u user, entity string, body json.RawMessage) (ids []string, _ error) {
	var result struct {
		Items []struct {
			ID, Outcome string
			Errors      json.RawMessage
		}
	}
	err := p.post("entity/"+entity+"/instances/bulk-create", u.token, body, &result)
	for _, item := range result.Items {
		if ids = append(ids, item.ID); item.Outcome != "Created" {
			return nil, fmt.Errorf("an item was not created: %s", item.Errors)
		}
	}
	return ids, err
}
