package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var ticketColumns = []string{"title", "description", "status", "priority", "amount", "urgent", "customer.name", "due"}

// transfers moves one set of tickets into a host, and out again.
type transfers struct {
	fileTrips
	rows int
}

// measureTransfers loads the same tickets by bulk creates and from a CSV, each into a new host, and exports them.
// It does so at two sizes, so that memory which grows with the rows shows.
func measureTransfers(r *report, parent string) error {
	r.notef("\n| Work | Rows | Rows/s | Ratio to bulk create | Most memory added to the host (MB) |\n|---|--:|--:|--:|--:|")
	for _, rows := range []int{*recordCount / 10, *recordCount} {
		t := &transfers{source: filepath.Join(parent, "tickets"), rows: max(rows/batchSize, 1) * batchSize}
		err := t.measure(r, parent)
		if t.stop(); err != nil {
			return err
		}
	}
	return nil
}

func (t *transfers) measure(r *report, parent string) error {
	var bulkSeconds float64
	for _, way := range []struct {
		title  string
		write  func(*session, io.Writer) error
		travel func(*os.File) error
	}{
		{"Bulk create", t.writeBodies, t.sendBodies}, {"Import a CSV", t.writeCSV, t.sendCSV},
		{"Export as CSV", nil, t.export("Csv")}, {"Export as JSON Lines", nil, t.export("JsonLines")},
	} {
		if way.write != nil {
			if err := t.startAnew(parent, way.write); err != nil {
				return err
			}
		}
		time.Sleep(idleTime) // The host gives back what it took before, which would hide as much.
		seconds, added, err := t.watch(way.travel)
		if err != nil {
			return fmt.Errorf("%s: %w", way.title, err)
		} else if bulkSeconds == 0 {
			bulkSeconds = seconds
		}
		log.Printf("%s, %d rows: %.1f s, %.0f MB more memory", way.title, t.rows, seconds, added)
		r.notef("| %s | %d | %.0f | %.2f | %.0f |", way.title, t.rows, float64(t.rows)/seconds, bulkSeconds/seconds, added)
	}
	return os.Remove(t.source)
}

// startAnew starts a host with no tickets, and writes them to a file.
func (t *transfers) startAnew(parent string, write func(*session, io.Writer) error) error {
	t.stop()
	s, err := newSession(&t.purlin, parent, 0)
	if err != nil {
		return err
	}
	file, err := os.Create(t.source)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(write(s, buffered), buffered.Flush(), file.Sync(), file.Close())
}

func (t *transfers) writeBodies(s *session, to io.Writer) (err error) {
	for first := 0; first < t.rows && err == nil; first += batchSize {
		_, err = to.Write(append(batchOf(first, func(i int) object { return s.ticket(fmt.Sprint("Ticket ", i), i) }), '\n'))
	}
	return err
}

func (t *transfers) sendBodies(file *os.File) error {
	bodies := bufio.NewScanner(file)
	for bodies.Buffer(nil, 16<<20); bodies.Scan(); {
		if _, err := t.bulkCreate(user{token: t.owner}, "ticket", bodies.Bytes()); err != nil {
			return err
		}
	}
	return bodies.Err()
}

// writeCSV names each ticket's customer as people do, where the bulk create has its id.
func (t *transfers) writeCSV(s *session, to io.Writer) error {
	file, record := csv.NewWriter(to), ticketColumns
	for i := 0; file.Write(record) == nil && i < t.rows; i++ {
		ticket := s.ticket(fmt.Sprint("Ticket ", i), i)
		due, _ := ticket["due"].(time.Time)
		ticket["due"], ticket["customer.name"], record = due.Format(time.RFC3339), fmt.Sprint("Customer ", i%customerCount), nil
		for _, column := range ticketColumns {
			record = append(record, fmt.Sprint(ticket[column]))
		}
	}
	file.Flush()
	return file.Error()
}

func (t *transfers) sendCSV(file *os.File) error {
	return t.stream(http.MethodPost, "entity/ticket/import", "text/csv", file, -1, func(answer io.Reader) error {
		var result struct{ Data struct{ Created int } }
		if err := json.NewDecoder(answer).Decode(&result); err != nil {
			return err
		}
		return t.expect(result.Data.Created)
	})
}

func (t *transfers) export(format string) func(*os.File) error {
	return func(*os.File) error {
		return t.stream(http.MethodPost, "entity/ticket/export", "application/json", strings.NewReader(`{"Format":"`+format+`"}`), -1, func(file io.Reader) error {
			lines, tickets := bufio.NewScanner(file), 0
			for lines.Scan() {
				tickets += strings.Count(lines.Text(), description)
			}
			return errors.Join(lines.Err(), t.expect(tickets))
		})
	}
}

func (t *transfers) expect(rows int) error {
	if rows != t.rows {
		return fmt.Errorf("%d of %d rows came through", rows, t.rows)
	}
	return nil
}
