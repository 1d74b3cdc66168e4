package functions_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const app = "testdata/app"

func newApp(t *testing.T, options ...func(*host.Options)) *Workspace {
	t.Helper()
	ws := New(t, options...)
	ws.Apply(Files(t, app, nil)).OK()
	return ws
}

type identity struct {
	Version, PID int
	User         string
	Environment  []string
}

func process(c *Client) identity { return Data[identity](c.Post("commands/process", nil)) }

func isAlive(pid int) bool { return syscall.Kill(pid, 0) == nil }

// meeting is a file that a function makes, and then waits to see removed.
type meeting struct {
	t    *testing.T
	file string
}

func newMeeting(t *testing.T) meeting { return meeting{t, filepath.Join(t.TempDir(), "meeting")} }

func (m meeting) await() {
	m.t.Helper()
	pgtest.Eventually(m.t, "the function to arrive", func() bool { _, err := os.Stat(m.file); return err == nil })
}

func (m meeting) release() { Equal(m.t, nil, os.Remove(m.file)) }

// once returns the suffix that makes a step of the command "script" run in one attempt only.
func once(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "once")
	Equal(t, nil, os.WriteFile(file, nil, 0o600))
	return "@" + file
}
