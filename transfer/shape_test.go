package transfer_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestWhatSurroundsTheRecords(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customer, order("order"))
	const table = "code,note,qty\nA 1,x,1\nB,y,2\n"
	dry := func(setting, file string) string {
		return outcome(imported(ws.Client, "order", "DryRun=true&"+setting, file))
	}

	t.Run("notes under the table", func(t *testing.T) {
		for _, notes := range []string{
			"\nConfidential,,\n", ",,\nConfidential,,\n", "Confidential\n", "Prices exclude VAT,,\n", "*estimated,,\n", "Source: CRM,,\nDraft,,\n", ",,3\n",
			"\nExported by Ann, 8 January\n", "\nAuthor:,Ann,\n",
		} {
			last := strings.Count(table+notes, "\n")
			tryImport(ws.Client, "order", "", table+notes).Fails(422, "import.ambiguous@LastRow").Says(fmt.Sprintf("LastRow: 3 to end above it, or %d ", last))
			Equal(t, "2 created", dry("LastRow=3", table+notes))
		}
		tryImport(ws.Client, "order", "", "code\nA\nB\n\nSource: CRM\n").Fails(422, "import.ambiguous@LastRow")
		Equal(t, "3 created", dry("LastRow=5", table+"\nC,,\n"))
		Equal(t, "1 created", dry("LastRow=1", `[{"code": "A"}, {"code": "B"}]`))
		tryImport(ws.Client, "order", "LastRow=-1", table).Fails(400, "import.setting.invalid@LastRow")
	})

	t.Run("records with few values", func(t *testing.T) {
		for _, file := range []string{table + "C 3,,\n", table + "C,z\n", table + "\nC,z,3\n", "code,qty\nA,1\n\nB,\nC,3\n", "code\nA\n\nB\nC\n", "code\nA\nB\nC and D\n"} {
			Equal(t, file+"3 created", file+dry("", file))
		}
	})

	t.Run("joined files", func(t *testing.T) {
		for _, header := range []string{"\uFEFFcode,note,qty", "\uFEFF\"code\",\"note\",\"qty\"", "Code,Note,QTY"} {
			Equal(t, "3 created", dry("", table+header+"\nC,z,3\n"))
		}
		Equal(t, "2 created", dry("", "\uFEFFcode\nA\n\uFEFFcode\nB\n"))
		for _, second := range []string{"note,code,qty\nz,C,3\n", "\nStatus,Code\nopen,C\n"} {
			tryImport(ws.Client, "order", "", table+second).Fails(422, "import.file.unreadable").Says("another header")
			Equal(t, "2 created", dry("LastRow=3", table+second))
		}
	})

	t.Run("a header that was sorted among the records", func(t *testing.T) {
		const file = "A,x,1\ncode,note,qty\nD,y,2\n"
		tryImport(ws.Client, "order", "", file).Fails(422, "import.ambiguous@HeaderRow").Says("row 1 could be a record")
		Equal(t, "1 created", dry("HeaderRow=2", file))
		Equal(t, "1 created", dry("", "Orders, January\ncode,note\nD,y\n"))
	})

	t.Run("errors of a spreadsheet are no text", func(t *testing.T) {
		Equal(t, "1 created, 3 refused, 2/note/field.type, 3/code/field.type, 4/note/field.type", dry("", "code,note\nA,#N/A\n#BEZUG!,x\nC,########\n#4,# Title\n"))
	})

	t.Run("merged cells", func(t *testing.T) {
		file := workbookOf(t, `<sheetData><row><c t="s"><v>0</v></c></row><row r="3"><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>4</v></c></row>
			<row><c><v>1</v></c><c><v>50</v></c></row><row><c><v>2</v></c><c/></row><row><c/></row><row><c><v>3</v></c><c/><c t="b"><v>1</v></c></row></sheetData>
			<mergeCells><mergeCell ref="A1:C2"/><mergeCell ref="C4:C5"/><mergeCell ref="B4:B6"/></mergeCells>`)
		Equal(t, "2 created, 1 refused, 5/Amount/field.type", dry("", file))
		Equal(t, "3 created", dry(`Mapping={"Amount":""}`, file))
	})
	Equal(t, 0, ws.Count("order"))
}
