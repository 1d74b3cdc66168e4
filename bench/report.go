package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"
)

type cell struct {
	system, work string
	connections  int
}

// figure is one measurement. Latencies are in milliseconds.
type figure struct{ rate, median, p99 float64 }

type report struct {
	figures map[cell]figure
	notes   []string
}

// contender runs one round of a work.
type contender struct {
	system string
	round  func(connections int) (figure, error)
}

// measure records, for each number of connections, each contender's round with the median rate.
// They take turns, so that a machine whose speed drifts favours none.
func (r *report) measure(w work, contenders ...contender) error {
	for _, connections := range connectionCounts {
		if !chosen(onlyConns, connections) {
			continue
		}
		figures := map[string][]figure{}
		for range *rounds {
			for _, c := range contenders {
				f, err := c.round(connections)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", c.system, w.name, err)
				}
				log.Printf("%-10s %-9s %2d connections: %6.0f/s, median %.2f ms, p99 %.2f ms", c.system, w.name, connections, f.rate, f.median, f.p99)
				figures[c.system] = append(figures[c.system], f)
			}
		}
		for system, all := range figures {
			slices.SortFunc(all, func(a, b figure) int { return cmp.Compare(a.rate, b.rate) })
			r.figures[cell{system, w.name, connections}] = all[len(all)/2]
		}
	}
	return nil
}

func (r *report) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *report) print() {
	show := func(format string, v float64) string {
		if v == 0 {
			return ""
		}
		return fmt.Sprintf(format, v)
	}
	for _, connections := range connectionCounts {
		if len(r.figures) == 0 || !chosen(onlyConns, connections) {
			continue
		}
		fmt.Printf("\nConnections: %d\n\n", connections)
		fmt.Println("| Work | Purlin /s | PocketBase /s | Ratio | Purlin median, p99 (ms) | PocketBase median, p99 (ms) | pgbench /s |")
		fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
		for _, w := range works {
			of := func(system string) figure { return r.figures[cell{system, w.name, connections}] }
			ours, theirs, ratio := of("purlin"), of("pocketbase"), 0.0
			if theirs.rate > 0 {
				ratio = ours.rate / theirs.rate
			}
			latency := func(f figure) string { return show("%.2f", f.median) + show(", %.2f", f.p99) }
			if ours.rate+theirs.rate+of("pgbench").rate > 0 {
				fmt.Printf("| %s | %s | %s | %s | %s | %s | %s |\n", w.title, show("%.0f", ours.rate), show("%.0f", theirs.rate),
					show("%.1f×", ratio), latency(ours), latency(theirs), show("%.0f", of("pgbench").rate))
			}
		}
	}
	fmt.Println()
	for _, note := range r.notes {
		fmt.Println(note)
	}
}
