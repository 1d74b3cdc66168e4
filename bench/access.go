package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"
)

// The organisation. Each user owns an equal share of the records, and each team has one too.
const (
	manyUsers, manyRoles, rolesEach = 10_000, 200, 5
	teams                           = 200
	// Every tenth record is the help desk's instead of its team's.
	deskEvery = 10
	// signedIn is how many users read while others sign in and out, signInPause apart.
	signedIn    = 100
	signInPause = 100 * time.Millisecond
)

// readers are users who see records by a responsibility: by their own alone, or also by a group's.
var readers = []struct {
	id     string
	groups []string
}{{"u1", nil}, {"u2", []string{"team2"}}, {"u3", []string{"team3", "desk"}}}

var accessPages = []struct {
	title string
	query object
	// second asks for the page after the first.
	second bool
}{
	{"First page", object{}, false},
	{"Newest first, second page", object{"Sort": []string{"-Number"}}, true},
	{"Open ones, newest first", object{"Filter": "record.status == 'open'", "Sort": []string{"-Number"}}, false},
	{"Open ones, by due date", object{"Filter": "record.status == 'open'", "Sort": []string{"due"}}, false},
}

// measureAccess times pages under a responsibility beside an administrator's, and reads beside sign-ins.
func measureAccess(r *report, parent string) error {
	var host purlin
	defer host.stop()
	s, err := newSession(&host, parent, 0)
	if err != nil {
		return err
	}
	ids, err := fillOrganisation(&host, s)
	if err != nil {
		return err
	}
	tokens := make([]string, signedIn)
	for i := range tokens {
		if tokens[i], _, err = host.login(fmt.Sprint("u", i)); err != nil {
			return err
		}
	}
	if err := comparePages(r, &host, append([]string{host.owner}, tokens[1:1+len(readers)]...)); err != nil {
		return err
	}
	return compareSignIns(r, &host, tokens, ids)
}

func fillOrganisation(host *purlin, s *session) (ids []string, _ error) {
	files, err := benchFiles(false)
	if err != nil {
		return nil, err
	}
	definition, _, _ := strings.Cut(files["entities/ticket.yaml"], "Access:")
	definition = strings.Replace(definition, "Key: ticket", "Key: case", 1)
	definition = strings.Replace(definition, "Fields:\n", "Fields:\n  - {Key: owner, Type: Responsibility}\n  - {Key: team, Type: Responsibility}\n", 1)
	definition += "  - Fields: [status, due]\nAccess:\n  - {Role: everyone, Allow: [View, Update], Where: responsible(record.owner)}\n"
	definition += "  - {Role: everyone, Allow: [View], Where: responsible(record.team)}\n"
	for i := range manyRoles {
		if files["roles.yaml"] += fmt.Sprintf("- {Id: role%d, Name: Role %[1]d}\n", i); i%2 == 0 {
			definition += fmt.Sprintf("  - {Role: role%d, Allow: [Archive], Where: record.priority > %d}\n", i, i%5)
		}
	}
	files["entities/case.yaml"] = definition
	err = errors.Join(host.apply(files), host.post("admin/groups", host.owner, object{"Id": "desk", "Name": "Help desk"}, nil))
	for i := 0; i < teams && err == nil; i++ {
		err = host.post("admin/groups", host.owner, object{"Id": fmt.Sprint("team", i), "Name": fmt.Sprint("Team ", i)}, nil)
	}
	if err == nil {
		err = inParallel(manyUsers, func(i int) error { return host.post("admin/users", host.owner, member(i), nil) })
	}
	log.Printf("making %d records with responsibilities", *recordCount)
	for first := 0; first < *recordCount && err == nil; first += batchSize {
		var made []string
		made, err = host.bulkCreate(user{token: host.owner}, "case", batchOf(first, func(i int) object {
			values, team := s.ticket(fmt.Sprint("Ticket ", i), i), fmt.Sprint("team", rand.N(teams))
			if rand.N(deskEvery) == 0 {
				team = "desk"
			}
			values["owner"], values["team"] = []object{{"UserId": fmt.Sprint("u", i%manyUsers)}}, []object{{"GroupId": team}}
			return values
		}))
		ids = append(ids, made...)
	}
	if err == nil {
		_, err = runClient(s.dir, "psql", "-X", "-c", "VACUUM ANALYZE")
	}
	return ids, err
}

func member(i int) object {
	id, roles := fmt.Sprint("u", i), make([]string, rolesEach)
	for j := range roles {
		roles[j] = fmt.Sprint("role", (i+j*41)%manyRoles)
	}
	request := object{"Id": id, "UserName": id, "RoleIds": roles, "GroupIds": []string{fmt.Sprint("team", i%teams)}}
	for _, reader := range readers {
		if reader.id == id {
			request["GroupIds"] = append([]string{}, reader.groups...)
		}
	}
	if i < 2*signedIn {
		request["Password"] = password
	}
	return request
}

// comparePages takes the administrator's token first.
func comparePages(r *report, host *purlin, tokens []string) error {
	const path = "entity/case/instances/query"
	heading := "\n| Page, in ms beside an administrator's |"
	for _, token := range tokens[1:] {
		var seen struct{ TotalCount int }
		if err := host.post(path, token, object{"Count": true, "Limit": 1}, &seen); err != nil {
			return err
		}
		heading += fmt.Sprintf(" Sees %d records |", seen.TotalCount)
	}
	r.notef("%s\n|---|%s", heading, strings.Repeat("--:|", len(readers)))
	for _, p := range accessPages {
		queries := make([]object, len(tokens))
		for i, token := range tokens {
			var first page
			if err := host.post(path, token, p.query, &first); err != nil || len(first.Items) == 0 {
				return errors.Join(err, fmt.Errorf("%s has no records", p.title))
			}
			if queries[i] = maps.Clone(p.query); p.second {
				queries[i]["Cursor"] = first.NextCursor
			}
		}
		row := "| " + p.title + " |"
		for who := 1; who < len(tokens); who++ { // In pairs, so that one reader's slow page does not slow the administrator's beside another.
			times, err := timeInTurns(2, func(isReader, _ int) error { // Decoding the answers would add the same time to both.
				return host.call(http.MethodPost, "/api/workspace/"+path, tokens[isReader*who], queries[isReader*who], nil)
			})
			if err != nil {
				return err
			}
			row += fmt.Sprintf(" %.2f : %.2f = %.1f× |", times[1], times[0], times[1]/times[0])
		}
		log.Print(row)
		r.notef("%s", row)
	}
	return nil
}

// compareSignIns has each user get their own records, in seconds with and without sign-ins by turns.
func compareSignIns(r *report, host *purlin, tokens, ids []string) error {
	var times [2][]float64
	var signIns int
	for turn := range 2 * *rounds {
		var others sync.WaitGroup
		var failure error
		end := time.Now().Add(time.Second)
		others.Go(func() {
			for tick := time.Tick(signInPause); turn%2 == 1 && failure == nil && time.Now().Before(end); <-tick {
				var token string // Half of them are the users who read.
				if token, _, failure = host.login(fmt.Sprint("u", rand.N(2*signedIn))); failure == nil {
					signIns, failure = signIns+1, host.post("auth/logout", token, nil, nil)
				}
			}
		})
		var err error
		for err == nil && time.Now().Before(end) {
			who, began := rand.N(signedIn), time.Now()
			err = host.call(http.MethodGet, "/api/workspace/entity/case/instances/"+ids[rand.N(len(ids)/manyUsers)*manyUsers+who], tokens[who], nil, nil)
			times[turn%2] = append(times[turn%2], time.Since(began).Seconds()*1000)
		}
		if others.Wait(); err != nil || failure != nil {
			return errors.Join(err, failure)
		}
	}
	r.notef("\nMedian get under a responsibility: %.3f ms, and %.3f ms beside %d sign-ins and sign-outs a second. Ratio: %.2f",
		middle(times[0]), middle(times[1]), signIns / *rounds, middle(times[1])/middle(times[0]))
	return nil
}
