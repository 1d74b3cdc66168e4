package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

// The test program is also the program under test, when it runs under that name. TEST_PROGRAM names another.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "purlin" {
		main()
		return
	}
	pgtest.Main(m)
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// machine is a folder that holds the program, and that any user can enter.
type machine struct {
	t   *testing.T
	dir string
	env []string
	// user is nil for the current one.
	user *syscall.Credential
}

func newMachine(t *testing.T, env ...string) *machine {
	t.Helper()
	m := &machine{t: t, dir: must(os.MkdirTemp("/tmp", "purlin-machine-")), env: env} //nolint:usetesting // Other users cannot enter t.TempDir.
	t.Cleanup(func() { hosttest.Equal(t, nil, os.RemoveAll(m.dir)) })
	hosttest.Equal(t, nil, os.Chmod(m.dir, 0o777))
	hosttest.Equal(t, nil, exec.CommandContext(t.Context(), "cp", cmp.Or(os.Getenv("TEST_PROGRAM"), must(os.Executable())), filepath.Join(m.dir, "purlin")).Run())
	return m
}

func (m *machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...) //nolint:noctx // Each caller sees to its end.
	cmd.Dir, cmd.SysProcAttr = m.dir, &syscall.SysProcAttr{Credential: m.user}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "PURLIN_") && !strings.HasPrefix(v, "PURLIN_POSTGRES_BIN")
	})
	cmd.Env = slices.Concat(cmd.Env, []string{"PURLIN_LISTEN=127.0.0.1:0", "PATH=" + m.dir + ":" + os.Getenv("PATH")}, m.env)
	return cmd
}

// run runs the program to its end, and returns what it printed and whether it succeeded.
func (m *machine) run(args ...string) (string, bool) {
	printed, err := m.command(filepath.Join(m.dir, "purlin"), args...).CombinedOutput()
	return string(printed), err == nil
}

// refuses fails the test unless the program fails, and says the text.
func (m *machine) refuses(text string, args ...string) {
	m.t.Helper()
	if printed, ok := m.run(args...); ok || !strings.Contains(printed, text) {
		m.t.Errorf("want a failure with %q, got %v: %s", text, ok, printed)
	}
}

// process is a program that runs in the background.
type process struct {
	*exec.Cmd
	t      *testing.T
	output hosttest.Buffer
	url    string
}

func (m *machine) background(cmd *exec.Cmd) *process {
	p := &process{Cmd: cmd, t: m.t}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	hosttest.Equal(m.t, nil, cmd.Start())
	m.t.Cleanup(func() {
		if p.ProcessState == nil {
			p.end(syscall.SIGTERM)
		}
		if m.t.Failed() || strings.Contains(p.output.String(), "DATA RACE") {
			m.t.Errorf("%v printed:\n%.6000s", cmd.Args, &p.output)
		}
	})
	return p
}

// serve starts a host, and waits until it says where it is.
func (m *machine) serve(args ...string) *process {
	m.t.Helper()
	p := m.background(m.command(filepath.Join(m.dir, "purlin"), args...))
	p.url = p.await(`Purlin is at (\S+)\n`)
	return p
}

// await returns the last group of the pattern, once the program has printed a match.
func (p *process) await(pattern string) string {
	p.t.Helper()
	var match []string
	pgtest.Eventually(p.t, pattern, func() bool {
		match = regexp.MustCompile(pattern).FindStringSubmatch(p.output.String())
		return match != nil
	})
	return match[len(match)-1]
}

func (p *process) client() *hosttest.Client { return hosttest.NewClient(p.t, p.url) }

// end signals the program, and returns its exit code.
func (p *process) end(signal syscall.Signal) int {
	_ = p.Process.Signal(signal)
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

// processes lists the parent of each process that is running.
func processes() map[int]int {
	parents := map[int]int{}
	for line := range strings.Lines(string(must(exec.Command("ps", "-A", "-o", "pid=,ppid=,state=").Output()))) { //nolint:noctx // It ends by itself.
		if fields := strings.Fields(line); !strings.HasPrefix(fields[2], "Z") {
			parents[must(strconv.Atoi(fields[0]))] = must(strconv.Atoi(fields[1]))
		}
	}
	return parents
}

func (p *process) descendants() (family []int) {
	parents := processes()
	for pid := range parents {
		for above := parents[pid]; above > 1; above = parents[above] {
			if above == p.Process.Pid {
				family = append(family, pid)
			}
		}
	}
	return family
}

func anyRuns(pids []int) bool {
	running := processes()
	return slices.ContainsFunc(pids, func(pid int) bool { _, runs := running[pid]; return runs })
}
