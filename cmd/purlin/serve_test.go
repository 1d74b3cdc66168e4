package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/uuid"

	"github.com/purlin/purlin/functions/build"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/secrets"
)

const ownerPassword = "PURLIN_OWNER_PASSWORD=" + Password

var thing = map[string]string{"entities/thing.yaml": `{Key: thing, Fields: [{Key: name, Type: String}]}`}

// Only root can be another user, so an ordinary user's run tests just that user.
func TestPrivateDatabase(t *testing.T) {
	t.Parallel()
	users := map[string]*syscall.Credential{"current user": nil}
	if os.Geteuid() == 0 {
		nobody := must(user.Lookup("nobody"))
		users["ordinary user"] = &syscall.Credential{Uid: uint32(must(strconv.Atoi(nobody.Uid))), Gid: uint32(must(strconv.Atoi(nobody.Gid)))}
	}
	for name, credential := range users {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.user = credential
			deep := strings.Repeat("a deep folder, closed to others/", 8) + "data"
			first := m.serve("serve", "--data", deep)
			owner := first.client().SignIn("owner", first.await(`only once: (\S+)\n`))
			owner.Apply(thing).OK()
			record := owner.Create("thing", Values{"name": "kept"})
			m.refuses("in use by another Purlin", "serve", "--data", deep)
			m.refuses("in use by another Purlin", "migrate", "--data", deep)

			first.end(syscall.SIGKILL)
			second := m.serve("serve", "--data", deep)
			Equal(t, record, owner.At(second.url).Read(record))
			Equal(t, false, strings.Contains(second.output.String(), "only once"))

			for _, pid := range append(second.descendants(), second.Process.Pid) { // As a power cut would.
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
			second.end(syscall.SIGKILL)
			third := m.serve("serve", "--data", deep)
			Equal(t, record, owner.At(third.url).Read(record))

			for _, pid := range third.descendants() { // The database alone.
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
			pgtest.Eventually(t, "the database to be back", func() bool { return owner.At(third.url).Get(record.Path()).Success })
			Equal(t, 0, third.end(syscall.SIGTERM))
		})
	}
}

func TestSIGTERMDrainsRequestsAndLeavesNoChild(t *testing.T) {
	t.Parallel()
	m := newMachine(t, ownerPassword)
	host := m.serve("serve")
	owner := host.client().SignIn("owner", Password)
	owner.Apply(Files(t, "../../functions/testdata/app", nil)).OK()
	meeting := filepath.Join(m.dir, "meeting")
	running := Later(func() *Answer {
		return owner.Post("commands/script", Values{"Counter": uuid.Nil, "Steps": []string{"meet " + meeting, "create late"}})
	})
	pgtest.Eventually(t, "the command to run", func() bool { _, err := os.Stat(meeting); return err == nil })
	children := host.descendants()
	sockets := string(must(os.ReadFile(filepath.Join(m.dir, "purlin-data/postgres/socket-folder"))))

	Equal(t, nil, host.Process.Signal(syscall.SIGTERM))
	pgtest.Eventually(t, "the host to stop listening", func() bool { return host.client().Get("error-catalog").Status == 0 })
	Equal(t, nil, os.Remove(meeting))
	running().OK()
	Equal(t, nil, host.Wait())
	_, err := os.Stat(sockets)
	Equal(t, []bool{true, false, true}, []bool{len(children) > 2, anyRuns(children), os.IsNotExist(err)})
}

func TestRetriesAfterKillGiveEveryRecordOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t, ownerPassword)
	host := m.serve("serve")
	owner := host.client().SignIn("owner", Password)
	owner.Apply(Files(t, "../../functions/testdata/app", nil)).OK()
	send := func(n int) *Answer {
		keyed := owner.At(host.url).Key(strconv.Itoa(n))
		if n%4 == 0 {
			return keyed.Post("commands/script", Values{"Counter": uuid.Nil, "Steps": []string{fmt.Sprint("create ", n, "a"), fmt.Sprint("create ", n, "b")}})
		}
		return keyed.TryCreate("item", Values{"name": strconv.Itoa(n)})
	}

	var sent atomic.Int64
	var acknowledged sync.Map
	for kill := 1; kill <= 3; kill++ {
		load := Later(func() *Answer {
			return Together(16, func(int) *Answer {
				for {
					n := int(sent.Add(1))
					answer := send(n)
					if answer.Status == 0 {
						return answer
					}
					acknowledged.Store(n, answer)
				}
			})[0]
		})
		pgtest.Eventually(t, "load", func() bool { return sent.Load() > int64(150*kill) })
		children := host.descendants()
		host.end(syscall.SIGKILL)
		load()
		host = m.serve("serve")
		pgtest.Eventually(t, "the old children to end", func() bool { return !anyRuns(children) })
	}

	var want []string
	for n := 1; n <= int(sent.Load()); n++ {
		again := send(n).OK()
		if first, ok := acknowledged.Load(n); ok {
			Equal(t, []any{first.(*Answer).Body, true}, []any{again.Body, again.Replayed()})
		}
		if n%4 == 0 {
			want = append(want, fmt.Sprint(n, "a"), fmt.Sprint(n, "b"))
		} else {
			want = append(want, strconv.Itoa(n))
		}
	}
	slices.Sort(want)
	Equal(t, want, owner.At(host.url).Column("item", "name", Values{"Sort": []string{"name"}, "Limit": 1000}))
}

func TestOwnDatabase(t *testing.T) {
	t.Parallel()
	url := pgtest.Empty(t)
	m := newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+url, "PURLIN_MASTER_KEY="+secrets.NewMasterKey())
	var hosts []*process
	for i := range 3 { // They start together on an empty database, so one migrates while the others wait.
		hosts = append(hosts, m.background(m.command(filepath.Join(m.dir, "purlin"), "serve", "--data", strconv.Itoa(i))))
	}
	for _, host := range hosts {
		host.url = host.await(`Purlin is at (\S+)\n`)
		host.client().SignIn("owner", Password)
		for path, want := range map[string]string{"/healthz": "ok\n", "/readyz": "ready\n"} {
			Equal(t, want, string(must(exec.CommandContext(t.Context(), "curl", "-sf", host.url+path).Output())))
		}
	}
	printed, _ := m.run("migrate")
	Equal(t, "The database is up to date. Migrations applied: 0\n", printed)
	printed, _ = m.run("migrate", "--database-url", pgtest.Empty(t))
	Equal(t, false, strings.HasSuffix(printed, ": 0\n") || !strings.Contains(printed, "up to date"))

	m.env = append(m.env, "PURLIN_MASTER_KEY="+secrets.NewMasterKey())
	m.refuses("another master key", "serve")
	pgtest.Open(t, url).Run(`INSERT INTO purlin.migrations (version_id, is_applied) VALUES (9999, true)`)
	m.refuses("run a newer Purlin", "serve")
	m.refuses("run a newer Purlin", "migrate")
}

func TestDevAppliesEveryChange(t *testing.T) {
	t.Parallel()
	m := newMachine(t, ownerPassword)
	m.refuses("does not exist", "dev", "shop")
	m.refuses("--function-memory must be 64 or more", "serve", "--function-memory", "63")
	m.run("init", "shop")
	shop := filepath.Join(m.dir, "shop")
	host := m.serve("dev", "shop", "--data", "shop/data")
	host.await(`Applied shop`)
	owner := host.client().SignIn("owner", Password)
	Equal(t, "a", owner.Create("note", Values{"title": " a "}).Text("title"))

	vet := exec.CommandContext(t.Context(), "go", "vet", ".") // What an editor does.
	vet.Dir = shop
	printed, err := vet.CombinedOutput()
	Equal(t, []any{"", nil}, []any{string(printed), err})

	Equal(t, nil, build.WriteFiles(shop, map[string]string{"more.go": "package main\nvar _ = missing\n"}))
	host.await(`more.go:2: undefined: missing`)
	Equal(t, "1", string(owner.Post("commands/note.count", nil).OK().Data))

	Equal(t, nil, os.Remove(filepath.Join(shop, "more.go")))
	Equal(t, nil, build.WriteFiles(shop, thing))
	host.await(`(?s)create definition thing.*Applied`)
	owner.Create("thing", Values{})
}
