package main

import (
	"errors"
	"fmt"
	"log"
	"net/http"
)

// boardFile takes a key, whether the board is inactive, and a condition on the tickets that it admits.
// Each ticket starts in the status of its own, and load.lua moves it on to the next.
const boardFile = `
Key: %s
Inactive: %t
Targets: [ticket]
Statuses: [{Key: open, Kind: Initial}, {Key: waiting, Kind: Initial}, {Key: closed, Kind: Initial}]
Transitions: [{From: open, To: waiting}, {From: waiting, To: closed}, {From: closed, To: open}]
Fields: [{Key: points, Type: Integer, Default: 1}]
Admit:
  - {Status: open, When: "record.status == 'open' && %[3]s"}
  - {Status: waiting, When: "record.status == 'waiting' && %[3]s"}
  - {Status: closed, When: "%[3]s"}
Access:
  - {Role: everyone, Allow: [View, Update], Where: item.CreatedBy == user.Id}
  - {Role: manager, Allow: [View]}
`

const constraints = `Constraints:
  - {Code: customer, On: Entry, Check: record.customer != null}
  - {Code: own, On: Transition, Check: record.CreatedBy == user.Id}
  - {Code: covered, On: Invariant, Check: record.priority + item.points > 0}
`

// boardItems is a host whose items stand in for its tickets, with the status for the title.
type boardItems struct{ *purlin }

func (p boardItems) tickets(u user, _ string) (all []ticket, _ error) {
	for cursor := ""; ; {
		var page struct {
			NextCursor string
			Items      []struct{ ID, RowVersion, Status string }
		}
		err := p.post("boards/large/items/query", u.token, object{"Limit": 1000, "Cursor": cursor}, &page)
		for _, item := range page.Items {
			all = append(all, ticket{item.ID, item.RowVersion, item.Status})
		}
		if cursor = page.NextCursor; cursor == "" || err != nil {
			return all, err
		}
	}
}

// applyBoards puts every ticket on the board large, and one in a hundred on small.
func applyBoards(host *purlin, governing bool) error {
	files, err := benchFiles(false)
	if err != nil {
		return err
	}
	files["roles.yaml"] = "[{Id: manager, Name: Manager}]"
	files["entities/ticket.yaml"] += "  - { Role: manager, Allow: [View] }\n"
	files["boards/large.yaml"] = fmt.Sprintf(boardFile, "large", !governing, "true") + constraints
	files["boards/small.yaml"] = fmt.Sprintf(boardFile, "small", false, "record.amount < 10")
	return host.apply(files)
}

// measureBoards compares moves and governed updates with plain updates, and a large board with a small one.
func measureBoards(r *report, parent string) error {
	var host purlin
	defer host.stop()
	s, err := newSession(&host, parent, 0)
	if err == nil {
		err = applyBoards(&host, true)
	}
	log.Printf("making %d tickets with items", *ticketCount)
	for first := 0; first < *ticketCount && err == nil; first += batchSize {
		_, err = host.bulkCreate(s.users[first/batchSize%userCount], "ticket", batchOf(first, func(i int) object { return s.ticket(fmt.Sprint("Ticket ", i), i) }))
	}
	if err == nil {
		_, err = runClient(s.dir, "psql", "-X", "-c", "VACUUM ANALYZE")
	}
	if err == nil {
		err = compareOpening(r, &host, s.users[0])
	}
	if err != nil {
		return err
	}
	return compareGoverned(r, &host, s)
}

func compareOpening(r *report, host *purlin, creator user) error {
	if err := host.post("admin/users", host.owner, object{"UserName": "manager", "Password": password, "RoleIds": []string{"manager"}}, nil); err != nil {
		return err
	}
	manager, _, err := host.login("manager")
	if err != nil {
		return err
	}
	r.notef("\n| Opening a board | Items, large : small | Time (ms) | Ratio |\n|---|--:|--:|--:|")
	for _, viewer := range [][2]string{{"One who sees every item", manager}, {"One who sees their own", creator.token}} {
		open := func(which int, into any) error {
			return host.call(http.MethodGet, "/api/workspace/boards/"+[]string{"large", "small"}[which], viewer[1], nil, into)
		}
		var items [2]int
		for which := range items {
			var board struct {
				Data struct{ Columns []struct{ TotalCount int } }
			}
			err = errors.Join(err, open(which, &board))
			for _, column := range board.Data.Columns {
				items[which] += column.TotalCount
			}
		}
		times, failure := timeInTurns(2, func(which, _ int) error { return open(which, nil) })
		if err = errors.Join(err, failure); err != nil {
			return err
		}
		r.notef("| %s | %d : %d | %.1f : %.1f | %.1f× |", viewer[0], items[0], items[1], times[0], times[1], times[0]/times[1])
	}
	return nil
}

func compareGoverned(r *report, host *purlin, tickets *session) error {
	items := &session{system: boardItems{host}, dir: tickets.dir + "-items", users: tickets.users, customers: tickets.customers}
	turns := []struct {
		title, script string
		of            *session
		governing     bool
		rates         []float64
	}{{"Update of a record on no active board", "update", tickets, false, nil}, {"Update of a governed record", "update", tickets, true, nil}, {"Move under three constraints", "move", items, true, nil}}
	for round := range 1 + *rounds {
		for i, turn := range turns {
			if err := applyBoards(host, turn.governing); err != nil {
				return err
			}
			got, err := turn.of.drive(work{script: turn.script}, connectionCounts[0])
			if err != nil {
				return err
			}
			if log.Printf("%-40s %6.0f /s", turn.title, got.rate); round > 0 { // The first warms up.
				turns[i].rates = append(turns[i].rates, got.rate)
			}
		}
	}
	r.notef("\n| Boards, %d connections | /s | Of plain updates |\n|---|--:|--:|", connectionCounts[0])
	for _, turn := range turns {
		r.notef("| %s | %.0f | %.0f%% |", turn.title, middle(turn.rates), 100*middle(turn.rates)/middle(turns[0].rates))
	}
	return nil
}
