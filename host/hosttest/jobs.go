package hosttest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// Enqueued returns the path of the job that a request made.
func Enqueued(a *Answer) string {
	a.t.Helper()
	return "jobs/" + Data[jobwire.Enqueued](a).JobID.String()
}

// Job gets a job by its path.
func (c *Client) Job(path string) jobwire.Job {
	c.t.Helper()
	return Data[jobwire.Job](c.Get(path))
}

// Ended waits for a job to be final.
func (c *Client) Ended(path string) jobwire.Job {
	c.t.Helper()
	return c.Job(path + "?WaitSeconds=60")
}

// Runs returns up to 1,000 runs that a query string finds, oldest first.
func (c *Client) Runs(query string) []jobwire.Run {
	c.t.Helper()
	found := Data[wire.Page[jobwire.Run]](c.Get("admin/runs?Limit=1000&" + query)).Items
	slices.Reverse(found)
	return found
}

// Meeting is a file that a function makes, and then waits for the test to remove.
type Meeting struct {
	File string
	t    testing.TB
}

// NewMeeting names one.
func NewMeeting(t testing.TB) Meeting { return Meeting{filepath.Join(t.TempDir(), "meeting"), t} }

// Await returns what the function has written to the file, or to one whose name goes on with the suffix, once that exists.
func (m Meeting) Await(suffix string) string {
	m.t.Helper()
	var content []byte
	pgtest.Eventually(m.t, "the function to make meeting"+suffix, func() bool {
		var err error
		content, err = os.ReadFile(m.File + suffix)
		return err == nil
	})
	return string(content)
}

// Leave lets the function go on, once it has come.
func (m Meeting) Leave() {
	m.t.Helper()
	m.Await("")
	Equal(m.t, nil, os.Remove(m.File))
}
