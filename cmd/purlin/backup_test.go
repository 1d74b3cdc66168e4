package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/purlin/purlin/attachments/content"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func (m *machine) says(text string, args ...string) {
	m.t.Helper()
	if printed, ok := m.run(args...); !ok || !strings.Contains(printed, text) {
		m.t.Fatalf("want a success with %q, got %v: %s", text, ok, printed)
	}
}

func TestABackupUnderLoadRestoresElsewhere(t *testing.T) {
	t.Parallel()
	m := newMachine(t, ownerPassword)
	original := m.serve("serve")
	owner := original.client().SignIn("owner", Password)
	files := Files(t, "../../functions/backgroundtest/testdata/app", nil)
	files["entities/note.yaml"] += "Search: [text]\n"
	owner.Apply(files).OK()
	holder, file := owner.Create("note", Values{"text": "Übersicht"}), make([]byte, content.PartSize+1000)
	_, _ = rand.Read(file)
	place := sdk.AttachTo(eventwire.Resource{Kind: eventwire.EntityInstance, Context: "note", ID: holder.ID}, "large.bin")
	uploaded := must(sdk.Attachments.Upload(sdk.WithClient(t.Context(), &sdk.Client{URL: owner.URL, Token: owner.Token}), place, bytes.NewReader(file)))
	download := fmt.Sprintf("attachments/%s/download", uploaded.ID)
	waiting := Enqueued(owner.Post("functions/script/enqueue?DelaySeconds=3600", Values{"Steps": []string{"note later"}}))

	// Each write is a pair, so a backup that is not of one moment shows as two counts that differ.
	var pairs atomic.Int64
	var stop atomic.Bool
	var writers sync.WaitGroup
	for range 2 {
		writers.Go(func() {
			for !stop.Load() {
				owner.Composite(CreateStep("note", Values{"text": "pair"}), CreateStep("item", Values{"title": "pair"})).OK()
				pairs.Add(1)
			}
		})
	}
	pgtest.Eventually(t, "the load", func() bool { return pairs.Load() > 10 })
	before := int(pairs.Load())
	m.says("does NOT hold the master key", "backup", "keyless")
	m.says("holds the master key", "backup", "whole", "--with-master-key")
	stop.Store(true)
	writers.Wait()
	m.refuses("needs a new folder", "backup", "whole")
	m.refuses("is in use", "restore", "whole")
	m.says("ok     The files can be reached", "doctor")
	check := func(c *Client) {
		t.Helper()
		notes := len(c.Column("note", "text", Values{"Filter": "record.text == 'pair'"}))
		Equal(t, []any{true, notes, true, []string{"Übersicht"}},
			[]any{notes >= before, c.Count("item"), bytes.Equal(file, []byte(c.Get(download).Body)), c.Column("note", "text", Values{"Search": "ubers"})})
		Equal(t, jobwire.Queued, c.Job(waiting).State)
	}

	// Into a fresh cluster, as a copy.
	m.refuses("may be the original's", "restore", "whole", "--as-copy", "--data", "copy", "--files-dir", "purlin-data/files")
	m.refuses("has not finished", "serve", "--data", "copy")
	m.says("It is a copy", "restore", "whole", "--as-copy", "--data", "copy")
	original.end(syscall.SIGTERM)
	copied := m.serve("serve", "--data", "copy")
	owner = owner.At(copied.url)
	check(owner)
	job := Enqueued(owner.Post("functions/script/enqueue", Values{"Steps": []string{"note now"}}))
	m.says("warn   Background work is on: this is a copy", "doctor", "--data", "copy")
	Equal(t, jobwire.Queued, owner.Job(job).State)
	m.says("Background work is on", "unpause", "--data", "copy")
	Equal(t, jobwire.Succeeded, owner.Ended(job).State)
	copied.end(syscall.SIGTERM)

	// Into a database of one's own, with another collation, and the files into that too.
	external := []string{"--data", "moved", "--database-url", pgtest.Empty(t), "--files", "database"}
	m.says("No host can start on it yet", append([]string{"restore", "keyless"}, external...)...)
	m.refuses("holds a Purlin installation already", append([]string{"restore", "keyless"}, external...)...)
	m.refuses("FAILED The master key fits", append([]string{"doctor", "--go-command", "none"}, external...)...)
	m.env = append(m.env, "PURLIN_MASTER_KEY="+string(must(os.ReadFile(filepath.Join(m.dir, "whole", "master.key")))))
	check(owner.At(m.serve(append([]string{"serve"}, external...)...).url))

	part := must(filepath.Glob(filepath.Join(m.dir, "whole", "files", "*", "*")))[0]
	Equal(t, nil, os.WriteFile(part, []byte("spoilt"), 0o600))
	m.refuses("1 parts of files are missing or damaged in the backup", "restore", "whole", "--data", "other", "--database-url", pgtest.Empty(t))
	Equal(t, nil, os.Truncate(filepath.Join(m.dir, "whole", "database.dump"), 1000))
	m.refuses("does not have the checksum", "restore", "whole", "--data", "never")
}

func TestAnUpgradeMigratesOnlyIfTheActiveCodeBuilds(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	first, _, _ := jobHostsOn(t, database)
	first.end(syscall.SIGTERM)
	// As if the actors' tables were new in this version, and the code used something that its SDK has dropped.
	db, m := pgtest.Open(t, database), newMachine(t, "PURLIN_DATABASE_URL="+database)
	const rewrite = `UPDATE purlin.builds SET files = replace(files::text, $1, $2)::json`
	rewind(db)
	db.Run(rewrite, "sdk.Serve(", "sdk.Gone(")
	m.refuses("undefined: sdk.Gone", "migrate")
	Equal(t, 0, db.Int(`SELECT count(*) FROM pg_tables WHERE tablename = 'streams'`))
	m.says("up to date", "migrate", "--skip-build-check")

	rewind(db)
	db.Run(rewrite, "sdk.Gone(", "sdk.Serve(")
	m.says("up to date", "migrate")
	Equal(t, 1, db.Int(`SELECT count(*) FROM pg_tables WHERE tablename = 'streams'`))
}

// rewind undoes the migrations from that of the actors on, which only create tables.
func rewind(db pgtest.DB) {
	const from = 17
	for _, name := range must(filepath.Glob("../../migrations/*.sql")) {
		if filepath.Base(name) < fmt.Sprintf("%04d", from) {
			continue
		}
		for _, after := range strings.Split(string(must(os.ReadFile(name))), "CREATE TABLE ")[1:] {
			db.Run(`DROP TABLE IF EXISTS ` + strings.Fields(after)[0] + ` CASCADE`)
		}
	}
	db.Run(`DELETE FROM purlin.migrations WHERE version_id >= $1`, from)
}
