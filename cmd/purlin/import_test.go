package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/transfer"
)

// The host dies with one piece committed and the next half written. The rows have no unique field that could hide a double.
func TestImportOfAKilledHostResumes(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	m, db := newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+database), pgtest.Open(t, database)
	victim := m.serve("serve")
	owner := victim.client().SignIn("owner", Password)
	owner.Apply(map[string]string{"entities/item.yaml": `{Key: item, Fields: [{Key: n, Type: Integer}, {Key: day, Type: Date}]}`}).OK()
	definition := owner.Definition("item")
	table, n := "purlin_records.e_"+definition.ID, "f_"+definition.Fields[0].ID

	const rows = 2*transfer.PieceRows + 10
	var file strings.Builder
	file.WriteString("Count;day\nmany;04/05/2027\n")
	for i := range rows {
		fmt.Fprintf(&file, "%d;\n", i)
	}
	Equal(t, nil, os.WriteFile(filepath.Join(m.dir, "items.csv"), []byte(file.String()), 0o600))
	command := []string{"import", "item", "items.csv", "--token", owner.Token, "--map", "Count=n", "--url"}
	m.refuses("Give --date-order", append(command, victim.url)...)
	Equal(t, nil, os.WriteFile(filepath.Join(m.dir, "noted.csv"), []byte("n;day\n1;2027-05-04\n\nSource: CRM\n"), 0o600))
	m.refuses("Give --last-row 2 ", "import", "item", "noted.csv", "--token", owner.Token, "--url", victim.url)
	command = append([]string{command[0], "--date-order", "DMY"}, command[1:]...)

	db.Run(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END'`)
	db.Run(fmt.Sprintf(`CREATE TRIGGER stall BEFORE INSERT ON %s FOR EACH ROW WHEN (NEW.%s = %d) EXECUTE FUNCTION stall()`, table, n, transfer.PieceRows*3/2))
	release := db.Hold(`SELECT pg_advisory_xact_lock(7)`)
	first := m.background(m.command(filepath.Join(m.dir, "purlin"), append(command, victim.url)...))
	key := first.await(`--resume (\S+)\n`)
	db.AwaitWaiters(1)
	first.end(syscall.SIGKILL) // Or it would try the dead host's port again.
	victim.end(syscall.SIGKILL)
	release()
	Equal(t, transfer.PieceRows-1, db.Int(`SELECT count(*) FROM `+table))

	printed, ok := m.run(append(command, m.serve("serve").url, "--resume", key)...)
	if ok || !strings.Contains(printed, `Row 2, Count: N is "many"`) || !strings.Contains(printed, fmt.Sprintf("%d rows: %d created", rows+1, rows)) {
		t.Errorf("The resumed import gives %v: %s", ok, printed)
	}
	Equal(t, []int{rows, rows, rows}, []int{
		db.Int(`SELECT count(*) FROM ` + table), db.Int(`SELECT count(DISTINCT ` + n + `) FROM ` + table), db.Int(`SELECT count(*) FROM purlin.changes WHERE source = 'Import'`),
	})
}
