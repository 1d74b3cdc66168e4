package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	repeats  = 5
	idleTime = 5 * time.Second
)

func median(measure func(i int) (time.Duration, error)) (time.Duration, error) {
	times := make([]time.Duration, repeats)
	for i := range times {
		var err error
		if times[i], err = measure(i); err != nil {
			return 0, err
		}
	}
	return middle(times).Round(time.Millisecond), nil
}

// measureFootprint times deploys and starts of the helpdesk example, and weighs its idle host.
func measureFootprint(r *report, parent string) error {
	var first, second purlin
	dir := filepath.Join(parent, "footprint")
	defer first.stop()
	defer second.stop()
	files, err := readFolder("examples/helpdesk")
	if err != nil {
		return err
	}
	if err := first.serve(dir); err != nil {
		return err
	}
	if err := first.apply(files); err != nil {
		return err
	}
	time.Sleep(idleTime)
	r.notef("Memory of an idle host, after a sign-in and a deploy: %.0f MB", first.megabytes())

	deploy, err := median(func(int) (time.Duration, error) {
		began := time.Now()
		files["edit.go"] = fmt.Sprintf("package main\n\nvar edited int64\n\nfunc init() { edited = %d }\n", began.UnixNano())
		err := first.apply(files)
		return time.Since(began), err
	})
	if err != nil {
		return err
	}
	r.notef("Warm redeploy of the helpdesk example: %v", deploy)

	database, err := privateDatabase(dir)
	if err != nil {
		return err
	}
	key, err := os.ReadFile(filepath.Join(dir, "master.key"))
	if err != nil {
		return err
	}
	start, err := median(func(int) (time.Duration, error) {
		defer second.stop()
		began := time.Now()
		err := second.launch("/readyz", []string{"PURLIN_MASTER_KEY=" + string(key)},
			"bin/purlin", "serve", "--data", dir+"-second", "--database-url", database, "--listen")
		if err == nil {
			err = second.call(http.MethodGet, "/api/workspace/inbound/backlog", first.owner, nil, nil)
		}
		return time.Since(began), err
	})
	r.notef("From starting a host on a running database to the first answer of a function: %v", start)
	return err
}
