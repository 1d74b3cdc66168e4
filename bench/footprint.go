package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	repeats     = 5
	idleTime    = 5 * time.Second
	manyDeploys = 200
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

// holdings lets the process fall idle, and says what it holds then. Only Linux tells its descriptors.
func (s *server) holdings() string {
	time.Sleep(idleTime)
	pid := strconv.Itoa(s.cmd.Process.Pid)
	parents, _ := exec.Command("ps", "-A", "-o", "ppid=").Output()
	children := slices.DeleteFunc(strings.Fields(string(parents)), func(parent string) bool { return parent != pid })
	held := fmt.Sprintf("%.0f MB, %d child processes", s.megabytes(), len(children))
	if descriptors, err := os.ReadDir("/proc/" + pid + "/fd"); err == nil {
		held += fmt.Sprintf(", %d descriptors", len(descriptors))
	}
	return held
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

	redeploy := func(int) (time.Duration, error) {
		began := time.Now()
		files["edit.go"] = fmt.Sprintf("package main\n\nvar edited int64\n\nfunc init() { edited = %d }\n", began.UnixNano())
		err := first.apply(files)
		return time.Since(began), err
	}
	deploy, err := median(redeploy)
	if err != nil {
		return err
	}
	r.notef("Warm redeploy of the helpdesk example: %v", deploy)

	before := first.holdings()
	for i := range manyDeploys {
		if _, err := redeploy(i); err != nil {
			return err
		}
	}
	r.notef("An idle host before %d more deploys: %s. After them: %s", manyDeploys, before, first.holdings())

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
