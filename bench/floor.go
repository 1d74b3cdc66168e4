package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// privateDatabase returns the address of the PostgreSQL that a host runs from this data folder.
func privateDatabase(dir string) (string, error) {
	sockets, err := os.ReadFile(filepath.Join(dir, "postgres", "socket-folder"))
	return "postgres:///postgres?user=purlin&host=" + url.QueryEscape(string(sockets)), err
}

// measureFloor runs plain SQL on a server with Purlin's own settings, one transaction a request.
func measureFloor(r *report, parent string) error {
	var host purlin
	dir := filepath.Join(parent, "floor")
	defer host.stop()
	if err := host.serve(dir); err != nil {
		return err
	}
	run := func(program, define string, args ...string) (string, error) {
		return runClient(dir, program, append(args, define, fmt.Sprint("users=", userCount), define, fmt.Sprint("customers=", customerCount), define, fmt.Sprint("tickets=", *ticketCount))...)
	}
	if _, err := run("psql", "-v", "-X", "-v", "ON_ERROR_STOP=1", "-f", "bench/sql/schema.sql"); err != nil {
		return err
	}
	for _, w := range works {
		if !slices.Contains([]string{"get", "page", "update", "create"}, w.name) || !chosen(onlyWorks, w.name) {
			continue
		}
		err := r.measure(w, contender{"pgbench", func(connections int) (f figure, _ error) {
			printed, err := run("pgbench", "-D", "-n", "-M", "prepared", "-c", strconv.Itoa(connections), "-T", strconv.Itoa(*seconds), "-f", "bench/sql/"+w.script+".sql")
			if _, result, _ := strings.Cut(printed, "tps = "); err == nil {
				_, err = fmt.Sscan(result, &f.rate)
			}
			return f, err
		}})
		if err != nil {
			return err
		}
	}
	return nil
}
