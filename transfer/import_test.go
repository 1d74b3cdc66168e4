package transfer_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer"
)

func encoded(e encoding.Encoding, text string) string {
	text, _ = e.NewEncoder().String(text)
	return text
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customer, order("order"))
	ws.Create("customer", Values{"name": "Müller AG", "code": "mue"})
	const clean = "code,note,qty,amount,due_date,paid,status,customer.code\n" +
		"00731,\"two\nlines, é\",1200,1234.50,2027-04-05,true,on_hold,mue\nB,,3,-0.25,2027-12-31,false,open,\n"
	Equal(t, "2 created", outcome(imported(ws.Client, "order", "MatchOn=code", "\uFEFF"+clean)))
	Equal(t, strings.SplitN(clean, "\n", 2)[1], csvOf(ws.Client, "order", "code", "code", "note", "qty", "amount", "due_date", "paid", "status", "customer.code"))

	// A file that means the same changes nothing.
	for name, file := range map[string]string{
		"the same": clean,
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":   encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
		"UTF-16BE": encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"German": "Aufträge 2027;;;\n\nCODE;Note;Quantity;Amount;Due Date;Paid;Status;Customer\n;;;;;;;\n" +
			"00731;\"two\nlines, é\";1.200;1.234,50 €;05.04.2027;Ja;WAITING;müller ag\n\nB;;3;-0,25 €;31.12.2027;Nein;Open;\n",
		"American": "code\tnote\tqty\tamount\tdue-date\tpaid\tstatus\tcustomer\n" +
			"00731\t\"two\nlines, é\"\t1,200\t$1,234.50\t4/5/2027\tYES\tOn Hold\tC-1\nB \t\t 3\t($0.25)\t12/31/27\tn\topen\t\t\n",
		"Markdown":    "```csv\n" + clean + "```\n",
		"a workbook":  workbook(t),
		"month names": "code,due_date\n00731,\"April 5th, 2027\"\nB,31 Dez 2027\n",
		"JSON":        `[{"code": "00731", "qty": 1200, "amount": 1234.5, "paid": true}, {"Values": {"code": "B", "note": null, "amount": "-0.25"}}]`,
		"JSON Lines":  "{\"code\": \"00731\", \"customer\": \"mue\"}\n\n{\"code\": \"B\"}\n",
	} {
		Equal(t, name+": 2 unchanged", name+": "+outcome(imported(ws.Client, "order", "MatchOn=code", file)))
	}

	form := ws.WithToken(ws.Token)
	form.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	part := "--b\r\nContent-Disposition: form-data; name=File\r\n\r\n" + clean + "\r\n"
	Equal(t, "2 unchanged", outcome(imported(form, "order", "MatchOn=code", part+"--b--\r\n")))
	for _, body := range []string{part, part + part + "--b--\r\n"} {
		tryImport(form, "order", "", body).Fails(422, "import.file.unreadable")
	}

	// What is open is named, with the setting that settles it.
	for _, c := range []struct{ file, problem, says, setting, want string }{
		{"code,due_date\nN,04/05/2027\n", "import.ambiguous@DateOrder", "04/05/2027", "DateOrder=MDY", `{"code":"N","due_date":"2027-04-05"}`},
		{"code,due_date\nN,13 May 61\n", "import.ambiguous@FirstYear", "row 2", "FirstYear=1930", `{"code":"N","due_date":"1961-05-13"}`},
		{"code;qty\nN;1.000\n", "import.ambiguous@DecimalSeparator", "1.000", "DecimalSeparator=,", `{"code":"N","qty":1000}`},
		{encoded(charmap.Windows1251, "code\nПривет\n"), "import.ambiguous@Encoding", "Line 2", "Encoding=windows-1251", `{"code":"Привет"}`},
		{encoded(charmap.Windows1250, "code\nDvořák\n"), "import.ambiguous@Encoding", "Line 2", "Encoding=windows-1250", `{"code":"Dvořák"}`},
		{encoded(charmap.Windows1252, "code\nMüller\n"), "import.ambiguous@Encoding", "ller", "Encoding=cp1252", `{"code":"Müller"}`},
		{encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "code\nN\n"), "import.ambiguous@Encoding", "NUL", "Encoding=UTF-16LE", `{"code":"N"}`},
		{"code,colour\nN,red\n", "import.column.invalid@Mapping", `"colour"`, "SkipUnknown=true", `{"code":"N"}`},
		{"id,qty\n17,2\n", "import.column.invalid@Mapping", `"id"`, "Mapping=" + url.QueryEscape(`{"id":"code"}`), `{"code":"17","qty":2}`},
		{"qty,Quantity\n1,2\n", "import.column.invalid@Mapping", "both give", "Mapping=" + url.QueryEscape(`{"#1":""}`), `{"qty":2}`},
	} {
		tryImport(ws.Client, "order", "", c.file).Fails(422, c.problem).Says(c.says)
		Equal(t, c.want, asJSON(imported(ws.Client, "order", "DryRun=true&"+c.setting, c.file).Preview[0].Values))
	}
	for _, file := range []string{"", "\n\n", "code,note\nA,\"open\nB,x\n", `[{"code": "A"}, 5]`, `[{"code": "A"}`, "PK\x03\x04 and no more", "%PDF-1.7"} {
		tryImport(ws.Client, "order", "", file).Fails(422, "import.file.unreadable")
	}
	for _, c := range [][2]string{
		{"", "\uFEFFcode\nM\xFCller\n"}, {"Encoding=windows-1252", "\uFEFFcode\nM\xFCller\n"}, {"Encoding=utf-8", "code\nM\xFCller\n"},
		{"Encoding=shift_jis", "code\n\x81\n"}, {"", "\xFF\xFEc\x00o\x00d\x00e\x00\n\x00\x00\xD8x\x00"},
	} {
		tryImport(ws.Client, "order", c[0], c[1]).Fails(422, "import.ambiguous@Encoding").Says("Line 2")
	}
	tryImport(ws.Client, "order", "Encoding=ansi", clean).Fails(400, "import.setting.invalid@Encoding")
	Equal(t, "{\"code\":\"a\uFFFD\"}", asJSON(imported(ws.Client, "order", "DryRun=true&Encoding=UTF8", "code\na\uFFFD\n").Preview[0].Values))
	tryImport(ws.Client, "order", "MatchOn=qty", clean).Fails(400, "import.setting.invalid@MatchOn")
	tryImport(ws.Client, "order", "MatchOn=code", "qty\n1\n").Fails(422, "import.column.invalid@MatchOn")

	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 2<<30 + 1})
	Equal(t, nil, errors.Join(err, archive.Close()))
	tryImport(ws.Client, "order", "", bomb.String()).Fails(413, "import.file.tooLarge").Says("unpacks")
	Equal(t, 2, ws.Count("order"))
}

// workbook is as a spreadsheet saves one: shared and rich text, binary fractions, formulas, and days counted from 1904.
func workbook(t *testing.T) string {
	t.Helper()
	return workbookOf(t, `<sheetData><row r="1"><c t="s"><v>0</v></c></row>
		<row r="3"><c r="B3" t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c><c t="s"><v>4</v></c></row>
		<row><c r="B4" s="2"><v>731</v></c><c><f>A1*2</f><v>1234.4999999999998</v></c><c s="1"><v>45020</v></c><c t="b"><v>1</v></c></row>
		<row><c r="B5" t="s"><v>5</v></c><c><v>-2.5E-1</v></c><c s="1"><v>45290</v></c><c t="b"><v>0</v></c></row></sheetData>`)
}

// workbookOf has this as its second sheet.
func workbookOf(t *testing.T, sheet string) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Type="a/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook><workbookPr date1904="1"/><sheets><sheet name="Read me" id="a"/><sheet name="Orders" id="b"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="a/worksheet" Target="a.xml"/><Relationship Id="b" Type="a/worksheet" Target="/xl/b.xml"/>
			<Relationship Type="a/styles" Target="styles.xml"/><Relationship Type="a/sharedStrings" Target="texts.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/texts.xml":  `<sst><si><t>Our orders</t></si><si><r><t>Co</t></r><r><t>de</t></r></si><si><t>Amount</t></si><si><t>Due date</t></si><si><t>Paid</t></si><si><t>B</t></si></sst>`,
		"xl/a.xml":      `<worksheet><sheetData><row><c t="s"><v>0</v></c></row></sheetData></worksheet>`,
		"xl/b.xml":      "<worksheet>" + sheet + "</worksheet>",
	} {
		part, err := archive.Create(name)
		Equal(t, nil, err)
		_, err = part.Write([]byte(content))
		Equal(t, nil, err)
	}
	Equal(t, nil, archive.Close())
	return file.String()
}

func asJSON(data any) string {
	text, _ := json.Marshal(data)
	return string(text)
}

// patient sends a body only once the host asks for it.
type patient struct{}

func (patient) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Expect", "100-continue")
	r.ContentLength, r.TransferEncoding = -1, []string{"chunked"}
	return (&http.Transport{ExpectContinueTimeout: time.Minute, DisableKeepAlives: true}).RoundTrip(r)
}

func TestRows(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customer, order("refused"), order("changed"), order("resumed"), order("renamed"), `{Key: visit, Fields: [
  {Key: code, Type: String, Unique: true}, {Key: at, Type: DateTime}, {Key: starts, Type: Time}, {Key: fee, Type: Money, Currency: USD},
  {Key: place, Type: Address}, {Key: host, Type: User}, {Key: team, Type: Responsibility},
  {Key: needs, Type: MultiSelect, Options: [{Key: wifi}, {Key: food, DisplayName: "Food, hot"}]}]}`)
	ws.User("ann")

	t.Run("errors name their row and column, in a dry run as in a real one", func(t *testing.T) {
		ws.Create("customer", Values{"name": "Twin"})
		ws.Create("customer", Values{"name": "Twin"})
		ws.Create("refused", Values{"code": "taken"})
		const file = "Code,Note,Quantity,Amount,Status,Customer\nA,\"a\nb\",1,,,\n\nB,,many,,shut,\nC,,,0.12345,,\ntaken,,,,,\nA,,,,,\n" +
			"D,,,,,Twin\nE,,,,,Nobody\nF,one, two,1,2,open,Twin\nG,x\x00y,,,,\nH,,,1e999,,\n"
		const want = "1 created, 9 refused, 4/Quantity/field.type, 4/Status/field.type, 5/Amount/field.scale, 6/Code/instances.duplicate, 7/Code/instances.duplicate, " +
			"8/Customer/field.reference.notFound, 9/Customer/field.reference.notFound, 10//import.row.invalid, 11/Note/field.type, 12/Amount/field.type"
		Equal(t, want, outcome(imported(ws.Client, "refused", "DryRun=true", file)))
		Equal(t, 1, ws.Count("refused"))
		Equal(t, want, outcome(imported(ws.Client, "refused", "", file)))
		Equal(t, wire.SourceImport, ws.History(Record{Record: ws.Query("refused", Values{"Filter": "record.qty == 1"}).Items[0].Record, Entity: "refused"})[0].Source)
	})

	t.Run("matched rows", func(t *testing.T) {
		const file = "code,qty,status\nA,1,\nB,2,on_hold\n,3,\nA,4,\n"
		const refusals = "2 refused, 4/code/field.required, 5/code/import.row.invalid"
		Equal(t, "2 created, "+refusals, outcome(imported(ws.Client, "changed", "MatchOn=code", file)))
		Equal(t, "2 unchanged, "+refusals, outcome(imported(ws.Client, "changed", "MatchOn=code", file)))
		Equal(t, "1 unchanged", outcome(imported(ws.Client, "changed", "MatchOn=code&SkipEmpty=true", "code,qty\nA,\n")))
		Equal(t, "1 updated", outcome(imported(ws.Client, "changed", "MatchOn=code", "code,qty\nA,\n")))
		Equal(t, "1 created, 1 updated, 1 refused, 4/Number/import.row.invalid", outcome(imported(ws.Client, "changed", "MatchOn=Number", "Number,code\nO-2,b\n,C\nO-99,D\n")))
		ws.Archive(ws.Create("changed", Values{"code": "old"}))
		Equal(t, "1 archived", outcome(imported(ws.Client, "changed", "MatchOn=code", "code,qty\nold,1\n")))
		Equal(t, "A,,open\nC,,open\nb,2,on_hold\n", csvOf(ws.Client, "changed", "code", "code", "qty", "status"))
	})

	t.Run("totals are no record", func(t *testing.T) {
		Equal(t, "1 created, 1 refused, 3//import.row.invalid", outcome(imported(ws.Client, "refused", "DryRun=true", "code,qty\nY,2\nTotal,2\n")))
		Equal(t, "2 created, 1 refused, 4//import.row.invalid", outcome(imported(ws.Client, "refused", "DryRun=true", "code,qty\nTotal,1\nY,2\nTotal:,3\n")))
	})

	t.Run("the definition changes while the file arrives", func(t *testing.T) {
		meanwhile := func(header string, change func(*entitywire.Field)) (transferwire.ImportResult, error) {
			file, sender := io.Pipe()
			go func() {
				_, err := io.WriteString(sender, header) // It is not read until the host, which has the definition by then, asks for it.
				definition := ws.Definition("renamed")
				change(&definition.Fields[2])
				Equal(t, 200, ws.Do(http.MethodPut, "admin/entity-definitions/renamed", definition).Status)
				_, _ = io.WriteString(sender, "5\n")
				sender.CloseWithError(err)
			}()
			return sdk.Import(sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token, HTTP: &http.Client{Transport: patient{}}}), "renamed", file, sdk.ImportOptions{})
		}
		_, err := meanwhile("qty\n", func(f *entitywire.Field) { f.Key = "pieces" })
		Equal(t, nil, err)
		_, err = meanwhile("pieces\n", func(f *entitywire.Field) { f.Type = entitywire.String })
		Equal(t, true, strings.Contains(fmt.Sprint(err), "import.definitionChanged"))
		Equal(t, []string{"5"}, ws.Column("renamed", "pieces", nil))
	})

	t.Run("rows refer to later ones", func(t *testing.T) {
		const file = "code,name,parent\nc,Child,Middle\nm,Middle,R\nr,Root,\nx,Loop,y\ny,Pool,x\n"
		const circle = "2 refused, 5/parent/field.reference.notFound, 6/parent/field.reference.notFound"
		Equal(t, "3 created, "+circle, outcome(imported(ws.Client, "customer", "MatchOn=code&DryRun=true", file)))
		Equal(t, "3 created, "+circle, outcome(imported(ws.Client, "customer", "MatchOn=code", file)))
		Equal(t, "3 unchanged, "+circle, outcome(imported(ws.Client, "customer", "MatchOn=code", file)))
		Equal(t, true, strings.Contains(csvOf(ws.Client, "customer", "code", "code", "parent.code", "parent.parent.name"), "c,m,Root\nm,r,\nr,,\n"))
	})

	t.Run("times, money, parts, people and lists", func(t *testing.T) {
		const file = "code;at;starts;fee;place.City;Place PostalCode;host;team;needs\n" +
			"A;1 Jul 2027 9:30 pm;7:05 am;12,50 €;Oslo;0150;ANN;ann|owner;\"Food, hot; WiFi\"\nB;2027-07-01T09:30:00+02:00;;$3;;;;;\n" +
			"C;2027-11-07 01:30;;;;;;;\nD;2027-03-14 02:30;;£3;;;nobody;;\n"
		const refusals = "2 refused, 4/at/field.type, 5/at/field.type, 5/fee/field.type, 5/host/field.reference.notFound"
		Equal(t, "2 created, "+refusals, outcome(imported(ws.Client, "visit", "MatchOn=code&TimeZone=America/New_York", file)))
		Equal(t, "2 unchanged, "+refusals, outcome(imported(ws.Client, "visit", "MatchOn=code&TimeZone=America/New_York", file)))
		Equal(t, "1 updated", outcome(imported(ws.Client, "visit", "MatchOn=code", "code,fee,place.City\nA,13,Bergen\n")))
		Equal(t, "2027-07-02T01:30:00Z,07:05:00,13.00,EUR,Bergen,0150,ann,food; wifi\n2027-07-01T07:30:00Z,,3.00,USD,,,,\n",
			csvOf(ws.Client, "visit", "code", "at", "starts", "fee", "place.City", "place.PostalCode", "host", "needs"))
	})

	t.Run("a key gives each piece once, and the SDK is told of each", func(t *testing.T) {
		file := "code,qty\n"
		for i := range transfer.PieceRows {
			file += fmt.Sprintf("k%d,%[1]d\n", i)
		}
		file += "k0,7\nlast,1\n"
		var done []int
		ctx := sdk.WithKey(sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token}), "once")
		options := sdk.ImportOptions{MatchOn: "code", Progress: func(r transferwire.Report) { done = append(done, r.Done) }}
		for _, resumed := range []int{0, 1002} {
			result, err := sdk.Import(ctx, "resumed", strings.NewReader(file), options)
			Equal(t, nil, err)
			Equal(t, "1001 created, 1 refused, 1002/code/import.row.invalid", outcome(result))
			Equal(t, resumed, result.Resumed)
		}
		Equal(t, []int{0, 1000, 1002, 0, 1000, 1002}, done)
		Equal(t, true, tryImport(ws.Key("once"), "resumed", "MatchOn=code", file).OK().Replayed())
		tryImport(ws.Key("once"), "resumed", "MatchOn=code", file+"more,1\n").Fails(409, "security.idempotency.keyReuse")
		Equal(t, 1001, ws.Count("resumed"))
	})
}

func TestARefusalOfColumnsListsThem(t *testing.T) {
	t.Parallel()
	ws := New(t).Define("{Key: note, Fields: [{Key: title, Type: String}]}")
	answer := tryImport(ws.Client, "note", "SkipUnknown=true", "Betreff,Ort\nHallo,Bonn\n").Fails(422, "import.column.invalid@Mapping")
	if want := `{"Header":"Ort","Field":"","Samples":["Bonn"]}`; !strings.Contains(answer.Body, want) {
		t.Errorf("%s lacks %s", answer.Body, want)
	}
}
