package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const password = "benchmark-password"

type object = map[string]any

type user struct{ id, token string }

type ticket struct{ id, version, title string }

// system is what the benchmark needs to set up a product and check it. load.lua does the measured work.
type system interface {
	name() string
	// start serves from a data folder, with the tickets' schema and with or without their hook.
	start(dir string, hook bool) error
	stop()
	address() string
	megabytes() float64
	addUser(name string) (user, error)
	create(u user, entity string, values object) (id string, err error)
	// tickets returns the user's tickets whose titles start with a prefix.
	tickets(u user, prefix string) ([]ticket, error)
}

type purlin struct {
	server
	owner string
}

func (*purlin) name() string { return "purlin" }

// serve runs a host with its defaults, and signs in as its owner.
func (p *purlin) serve(dir string) error {
	err := p.launch("/readyz", []string{"PURLIN_OWNER_PASSWORD=" + password}, "bin/purlin", "serve", "--data", dir, "--listen")
	if err == nil {
		p.owner, _, err = p.login("owner")
	}
	return err
}

func (p *purlin) start(dir string, hook bool) error {
	if err := p.serve(dir); err != nil {
		return err
	}
	files, err := benchFiles(hook)
	if err != nil {
		return err
	}
	return p.apply(files)
}

func benchFiles(hook bool) (map[string]string, error) {
	files, err := readFolder("bench/workspace")
	files["main.go"] = strings.Replace(files["main.go.txt"], "withHook = false", fmt.Sprint("withHook = ", hook), 1)
	return files, err
}

func (p *purlin) apply(files map[string]string) error {
	return p.post("admin/workspace/apply", p.owner, object{"Files": files}, nil)
}

func readFolder(dir string) (map[string]string, error) {
	files := map[string]string{}
	return files, filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		files[strings.TrimPrefix(name, dir+"/")] = string(content)
		return err
	})
}

func (p *purlin) post(path, token string, body, data any) error {
	return p.call(http.MethodPost, "/api/workspace/"+path, token, body, &struct{ Data any }{data})
}

func (p *purlin) login(name string) (token, id string, err error) {
	var session struct{ AccessToken, UserID string }
	err = p.post("auth/login", "", object{"UserNameOrEmail": name, "Password": password}, &session)
	return session.AccessToken, session.UserID, err
}

func (p *purlin) addUser(name string) (u user, err error) {
	if err = p.post("admin/users", p.owner, object{"UserName": name, "Password": password}, nil); err == nil {
		u.token, u.id, err = p.login(name)
	}
	return u, err
}

func (p *purlin) create(u user, entity string, values object) (string, error) {
	var record struct{ ID string }
	err := p.post("entity/"+entity+"/instances", u.token, object{"Values": values}, &record)
	return record.ID, err
}

func (p *purlin) tickets(u user, prefix string) (all []ticket, _ error) {
	for cursor := ""; ; {
		var page struct {
			NextCursor string
			Items      []struct {
				ID, RowVersion string
				Values         struct{ Title string }
			}
		}
		query := object{"Filter": "record.title startsWith params.p", "Params": object{"p": prefix}, "Limit": 1000, "Cursor": cursor}
		err := p.post("entity/ticket/instances/query", u.token, query, &page)
		for _, item := range page.Items {
			all = append(all, ticket{item.ID, item.RowVersion, item.Values.Title})
		}
		if cursor = page.NextCursor; cursor == "" || err != nil {
			return all, err
		}
	}
}

type pocketBase struct{ server }

func (*pocketBase) name() string { return "pocketbase" }

func (p *pocketBase) start(dir string, hook bool) error {
	var env []string
	if hook {
		env = []string{"BENCH_HOOK=1"}
	}
	return p.launch("/api/health", env, "bin/bench-pocketbase", "serve", "--dev=false", "--dir", dir, "--http")
}

func (p *pocketBase) addUser(name string) (user, error) {
	email := name + "@example.test"
	err := p.call(http.MethodPost, "/api/collections/users/records", "", object{"email": email, "password": password, "passwordConfirm": password}, nil)
	var session struct {
		Token  string
		Record struct{ ID string }
	}
	if err == nil {
		err = p.call(http.MethodPost, "/api/collections/users/auth-with-password", "", object{"identity": email, "password": password}, &session)
	}
	return user{session.Record.ID, session.Token}, err
}

func (p *pocketBase) create(u user, entity string, values object) (string, error) {
	var record struct{ ID string }
	values = maps.Clone(values)
	values["created_by"] = u.id
	err := p.call(http.MethodPost, "/api/collections/"+entity+"s/records", u.token, values, &record)
	return record.ID, err
}

func (p *pocketBase) tickets(u user, prefix string) (all []ticket, _ error) {
	for after := ""; ; after = all[len(all)-1].id {
		var page struct{ Items []struct{ ID, Title string } }
		filter := url.QueryEscape(fmt.Sprintf("id > '%s' && title ~ '%s%%'", after, prefix))
		err := p.call(http.MethodGet, "/api/collections/tickets/records?perPage=1000&skipTotal=1&sort=id&fields=id,title&filter="+filter, u.token, nil, &page)
		for _, item := range page.Items {
			all = append(all, ticket{item.ID, "-", item.Title})
		}
		if len(page.Items) == 0 || err != nil {
			return all, err
		}
	}
}
