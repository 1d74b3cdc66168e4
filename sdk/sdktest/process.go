package sdktest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/purlin/purlin/sdk"
)

const (
	startTimeout = 2 * time.Minute
	pollInterval = 5 * time.Millisecond
)

// keeper runs a host and removes its folder. It is a process of its own because a test program
// that times out or is killed runs no clean-up. All that it reliably does is close its pipes.
//
// A first line on its input starts the host, and a second stops it. It closes its output when the
// host has ended. The end of its input stops the host too, and has the folder removed.
const keeper = `
dir=$1 shown=$2
shift 2
exec 3<&0
if read -r _; then
	"$@" >"$dir/output" 2>"$dir/log" 3<&- &
	host=$!
	{
		read -r _ <&3 || (echo "sdktest: the test program ended early. The host's log:"; tail -c "$shown" "$dir/log") >&2
		kill "$host"
	} >/dev/null &
	stopper=$!
	wait "$host"
	kill "$stopper" 2>/dev/null
fi
exec >/dev/null
cat
rm -rf "$dir" 2>/dev/null || { sleep 1; rm -rf "$dir"; }
`

// process is a temporary folder, and the host that may run in it.
type process struct {
	dir, url string

	keeper    *exec.Cmd
	input     io.WriteCloser
	started   bool
	ended     chan struct{}
	transport http.Transport
}

// newProcess makes the folder. The host will be the program, with these further variables.
func newProcess(program string, variables ...string) (*process, error) {
	dir, err := os.MkdirTemp("", "purlin-sdktest-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	p := &process{dir: dir, ended: make(chan struct{})}
	p.keeper = exec.CommandContext(context.Background(), "/bin/sh", "-c", keeper, "sdktest", dir, strconv.Itoa(maxShownLog),
		program, "serve", "--data", p.dataDir(), "--listen", "127.0.0.1:0")
	p.keeper.Dir, p.keeper.Env, p.keeper.Stderr = "/", append(p.environment(), variables...), os.Stderr
	p.keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // It must outlive a Ctrl-C.
	var output io.Reader
	if p.input, err = p.keeper.StdinPipe(); err == nil {
		output, err = p.keeper.StdoutPipe()
	}
	if err == nil {
		err = p.keeper.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	go func() {
		_, _ = io.Copy(io.Discard, output)
		close(p.ended)
	}()
	return p, nil
}

func (p *process) dataDir() string { return filepath.Join(p.dir, "data") }

// environment leaves out whatever could lead a test to a real installation's database or host.
func (p *process) environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "PURLIN_") || strings.HasPrefix(variable, "PG")
	})
	return append(kept, "PURLIN_POSTGRES_BIN="+os.Getenv("PURLIN_POSTGRES_BIN"), "TMPDIR="+p.dir)
}

var announcement = regexp.MustCompile(`Purlin is at (\S+)\n`)

// serve starts the host, and waits until it says where it is.
func (p *process) serve() error {
	if _, err := io.WriteString(p.input, "start\n"); err != nil {
		return err
	}
	p.started = true
	for timeout := time.After(startTimeout); ; {
		if match := announcement.FindStringSubmatch(p.read("output")); match != nil {
			p.url = match[1]
			return nil
		}
		select {
		case <-p.ended:
			return fmt.Errorf("the host ended before it served:\n%s", p.log())
		case <-timeout:
			return fmt.Errorf("the host did not serve within %v:\n%s", startTimeout, p.log())
		case <-time.After(pollInterval):
		}
	}
}

func (p *process) client(token string) *sdk.Client {
	return &sdk.Client{URL: p.url, Token: token, HTTP: &http.Client{Transport: &p.transport}}
}

func (p *process) log() string { return p.read("log") }

func (p *process) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.dir, name)) // Until the host starts, there is nothing.
	return string(content)
}

// stop returns once no host runs.
func (p *process) stop() {
	if p.started {
		p.transport.CloseIdleConnections() // The host would wait for one that has sent no request yet.
		_, _ = io.WriteString(p.input, "stop\n")
		<-p.ended
	}
}

// remove returns once the host and the folder have gone.
func (p *process) remove() error {
	p.stop()
	err := p.input.Close()
	<-p.ended
	if err = errors.Join(err, p.keeper.Wait()); err != nil {
		return fmt.Errorf("remove %s: %w", p.dir, err)
	}
	return nil
}
