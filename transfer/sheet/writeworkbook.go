package sheet

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/fault"
)

// maxCellText is the most UTF-16 units that Excel keeps of a cell.
const maxCellText = 32767

// ErrTooLargeForWorkbook reports what a spreadsheet would cut off.
var ErrTooLargeForWorkbook = fault.Refused("export.tooLargeForXlsx", "A workbook holds 1,048,575 records, and 32,767 characters in a cell. Export as CSV or JSON Lines.")

// FitsWorkbook reports whether a workbook can hold these cells in a row that has this number.
func FitsWorkbook(number int, cells []Cell) error {
	if number > sheetRows {
		return ErrTooLargeForWorkbook.Msgf("A workbook holds %d records at most. Export as CSV or JSON Lines, or use a filter.", sheetRows-1)
	}
	for i, c := range cells {
		if len(c.Text) > maxCellText && len(utf16.Encode([]rune(c.Text))) > maxCellText {
			return ErrTooLargeForWorkbook.Msgf("The cell %s%d would have more than the %d characters that a workbook holds. Export as CSV or JSON Lines, or leave out that column.",
				ColumnName(i), number, maxCellText)
		}
	}
	return nil
}

// The styles of a written workbook, by their places in it. Those for 1 to maxPlaces decimal places follow.
const (
	headerStyle = iota + 1
	textStyle
	verbatimStyle
	dateStyle
	clockStyle
	instantStyle
	wholeStyle
	maxPlaces = significant
)

const (
	spreadsheetSpace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	relationSpace    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	relationsStart   = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	partType         = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// fixedParts holds the names and contents of all parts but the sheet.
var fixedParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `worksheet+xml"/></Types>`},
	{"_rels/.rels", relationsStart + `<Relationship Id="rId1" Type="` + relationSpace + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook xmlns="` + spreadsheetSpace + `" xmlns:r="` + relationSpace + `">` +
		`<bookViews><workbookView/></bookViews><sheets><sheet name="Records" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", relationsStart + `<Relationship Id="rId1" Type="` + relationSpace + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relationSpace + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", stylesPart()},
}

func stylesPart() string {
	const firstCustom, asText = 164, `<xf numFmtId="49" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" `
	codes := []string{"yyyy\\-mm\\-dd", "hh:mm:ss", "yyyy\\-mm\\-dd\\ hh:mm:ss\\ &quot;UTC&quot;", "0"}
	for places := 1; places <= maxPlaces; places++ {
		codes = append(codes, "0."+strings.Repeat("0", places))
	}
	formats, cells := "", `<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>`+
		asText+`fontId="1" applyFont="1"/>`+asText+`fontId="0"/>`+asText+`fontId="0" quotePrefix="1"/>`
	for i, code := range codes {
		formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustom+i, code)
		cells += fmt.Sprintf(`<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`, firstCustom+i)
	}
	return fmt.Sprintf(`<styleSheet xmlns="`+spreadsheetSpace+`"><numFmts count="%d">%s</numFmts>`+
		`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>`+
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>`+
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>`+
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="%d">%s</cellXfs>`+
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`, len(codes), formats, dateStyle+len(codes), cells)
}

// workbookWriter writes a workbook of one sheet as its rows come. What a spreadsheet would not keep exactly is written as text.
type workbookWriter struct {
	to      *bufio.Writer
	archive *zip.Writer
	sheet   io.Writer
	columns []string
	rows    int
	xml     []byte
}

func newWorkbookWriter(to *bufio.Writer) *workbookWriter {
	archive := zip.NewWriter(to)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return &workbookWriter{to: to, archive: archive}
}

func (w *workbookWriter) begin(columns int) (err error) {
	for i := range columns {
		w.columns = append(w.columns, ColumnName(i))
	}
	start := fmt.Sprintf(`<worksheet xmlns="`+spreadsheetSpace+`"><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`+
		`<cols><col min="1" max="%d" width="24" customWidth="1"/></cols><sheetData>`, max(columns, 1))
	for _, part := range append(fixedParts[:len(fixedParts):len(fixedParts)], [2]string{"xl/worksheets/sheet1.xml", start}) {
		if w.sheet, err = w.archive.Create(part[0]); err != nil {
			return err
		}
		if _, err = io.WriteString(w.sheet, xml.Header+part[1]); err != nil {
			return err
		}
	}
	return nil
}

func (w *workbookWriter) Write(cells []Cell) error {
	if w.rows++; w.rows == 1 {
		if err := w.begin(len(cells)); err != nil {
			return err
		}
	}
	number := strconv.Itoa(w.rows)
	w.xml = append(append(append(w.xml[:0], `<row r="`...), number...), `">`...)
	for i, c := range cells {
		if c.Text != "" {
			w.xml = append(append(append(w.xml, `<c r="`...), w.columns[i]...), number...)
			w.appendCell(c)
		}
	}
	w.xml = append(w.xml, `</row>`...)
	_, err := w.sheet.Write(w.xml)
	return err
}

func (w *workbookWriter) appendCell(c Cell) {
	style, number := nativeForm(c)
	switch {
	case c.Kind == Boolean:
		w.xml = append(append(w.xml, `" t="b"><v>`...), map[string]string{"true": "1", "false": "0"}[c.Text]...)
		w.xml = append(w.xml, `</v></c>`...)
		return
	case number != "":
		w.xml = strconv.AppendInt(append(w.xml, `" s="`...), int64(style), 10)
		w.xml = append(append(append(w.xml, `"><v>`...), number...), `</v></c>`...)
		return
	case w.rows == 1:
		style = headerStyle
	case needsGuard(c.Text):
		style = verbatimStyle
	default:
		style = textStyle
	}
	w.xml = strconv.AppendInt(append(w.xml, `" t="inlineStr" s="`...), int64(style), 10)
	w.xml = append(appendEscaped(append(w.xml, `"><is><t xml:space="preserve">`...), c.Text), `</t></is></c>`...)
}

// nativeForm returns the number by which a spreadsheet keeps a cell exactly, or "" if there is none.
func nativeForm(c Cell) (style int, number string) {
	switch c.Kind {
	case Number:
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(c.Text, "-"), ".")
		if len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "0")) <= significant {
			return wholeStyle + min(len(fraction), maxPlaces), c.Text
		}
	case Moment:
		style, layout, shift := instantStyle, time.RFC3339, 0.0
		if len(c.Text) == len(time.DateOnly) && c.Text[4] == '-' {
			style, layout = dateStyle, time.DateOnly
		} else if c.Text[2] == ':' {
			style, layout, shift, c.Text = clockStyle, time.DateTime, unixSerial, "1970-01-01 "+c.Text
		}
		at, err := time.Parse(layout, c.Text)
		if serial, exact := toSerial(at); exact && err == nil {
			return style, strconv.FormatFloat(serial-shift, 'f', -1, 64)
		}
	}
	return 0, ""
}

func appendEscaped(dst []byte, text string) []byte {
	for i, r := range text {
		switch {
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF, r == '_' && strings.HasPrefix(text[i:], "_x") && startsEscape(text[i:]):
			dst = fmt.Appendf(dst, "_x%04X_", r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// startsEscape does not ask for the closing underscore, which the escape of the next character may supply.
func startsEscape(text string) bool {
	return len(text) > 6 && escape.MatchString(text[:6]+"_")
}

func (w *workbookWriter) Close() error {
	if _, err := io.WriteString(w.sheet, `</sheetData></worksheet>`); err != nil {
		return err
	}
	if err := w.archive.Close(); err != nil {
		return err
	}
	return w.to.Flush()
}
