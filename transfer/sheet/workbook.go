package sheet

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/spool"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

// Workbooks are read and written with archive/zip and encoding/xml. The row reader of excelize does not tell
// a number from text, ends a damaged sheet without an error, and unpacks into files that a crash leaves behind.

// maxSmallPart is the most bytes in a part of a workbook that is read whole, such as its styles.
const maxSmallPart = 32 << 20

// workbook is an open XLSX file.
type workbook struct {
	parts  map[string]*zip.File
	sheets []worksheet
	styles []style
	// texts holds the shared strings, each of which ends at its place in ends.
	texts      *spool.File
	ends       []uint32
	counts1904 bool
}

type worksheet struct{ name, part string }

type relationships struct {
	Relationship []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	}
}

// find returns the part of a type, and with this id if one is given, as seen from a folder.
func (r relationships) find(folder, kind, id string) string {
	for _, one := range r.Relationship {
		if path.Base(one.Type) != kind || id != "" && one.ID != id {
			continue
		} else if strings.HasPrefix(one.Target, "/") {
			return one.Target[1:]
		}
		return path.Join(folder, one.Target)
	}
	return ""
}

func (t *Table) readWorkbook(ctx context.Context, file *spool.File) error {
	t.Format = transferwire.XLSX
	w := &workbook{parts: map[string]*zip.File{}, texts: spool.New(t.options.Dir)}
	defer w.texts.Close()
	err := w.open(ctx, file)
	var chosen worksheet
	if err == nil {
		chosen, err = t.chooseSheet(ctx, w)
	}
	if err == nil {
		t.Sheet = chosen.name
		err = t.readSheet(ctx, w, chosen)
	}
	if _, ours := errors.AsType[*fs.PathError](err); err == nil || ours || ctx.Err() != nil || fault.From(err) != nil {
		return err
	}
	return ErrUnreadable.Msgf("The file is not an XLSX workbook, or it is damaged: %.200s.", err.Error())
}

// readSheet reads the rows a second time if the end of the sheet tells that some share cells.
func (t *Table) readSheet(ctx context.Context, w *workbook, s worksheet) error {
	merged, err := w.readRows(ctx, s, t.add)
	if err == nil && t.Header == nil {
		err = t.chooseHeader()
	}
	if merged = merged.below(t.HeaderRow); err != nil || len(merged) == 0 {
		return err
	}
	t.options.HeaderRow = t.HeaderRow
	t.restart()
	_, err = w.readRows(ctx, s, merged.marking(t.add))
	return err
}

func (w *workbook) open(ctx context.Context, file *spool.File) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return err
	}
	var unpacked uint64 // A part that is larger than it says fails as soon as it passes that size.
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, MaxUnpacked+1); unpacked > MaxUnpacked {
			return ErrTooLarge.Msgf("The workbook unpacks to more than %d GiB. Split it, or save it as CSV.", MaxUnpacked>>30)
		}
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	var top, links relationships
	if err := w.decode("_rels/.rels", &top); err != nil {
		return err
	}
	var book struct {
		XMLName    xml.Name `xml:"workbook"`
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	main := top.find("", "officeDocument", "")
	folder, name := path.Split(main)
	if err := errors.Join(w.decode(main, &book), w.decode(folder+"_rels/"+name+".rels", &links)); err != nil {
		return err
	}
	for _, s := range book.Sheets {
		if part := links.find(folder, "worksheet", s.ID); part != "" && (s.State == "" || s.State == "visible") {
			w.sheets = append(w.sheets, worksheet{s.Name, part})
		}
	}
	w.counts1904 = book.Properties.Date1904
	if part := links.find(folder, "styles", ""); part != "" {
		err = w.readStyles(part)
	}
	if part := links.find(folder, "sharedStrings", ""); part != "" && err == nil {
		err = w.readTexts(ctx, part)
	}
	return err
}

func (w *workbook) part(name string) (io.ReadCloser, error) {
	if part := w.parts[strings.ToLower(name)]; part != nil {
		return part.Open()
	}
	return nil, errors.New("it has no part " + fault.Quote(name))
}

func (w *workbook) decode(name string, into any) error {
	part, err := w.part(name)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	return xml.NewDecoder(io.LimitReader(part, maxSmallPart)).Decode(into)
}

// each visits the elements of some names in a large part. It reads to the end, where the checksum is tested.
func (w *workbook) each(ctx context.Context, name string, elements []string, visit func(*xml.Decoder, xml.StartElement) error) error {
	part, err := w.part(name)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	ration := &rationed{source: watched{ctx, part}}
	decoder := xml.NewDecoder(bufio.NewReaderSize(ration, chunk))
	for depth := 0; ; {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			if slices.Contains(elements, token.Name.Local) {
				err = visit(decoder, token)
				ration.ended(ration.row + 1)
			} else {
				depth++
			}
		case xml.EndElement:
			depth--
			ration.ended(ration.row)
		case nil:
			if errors.Is(err, io.EOF) && depth == 0 {
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
	}
}

// chooseSheet takes the one that is named, the only one with rows, or the only one with a header that names enough.
func (t *Table) chooseSheet(ctx context.Context, w *workbook) (worksheet, error) {
	var names []string
	var filled, fitting []worksheet
	for _, s := range w.sheets {
		if strings.EqualFold(s.name, t.options.Sheet) || len(w.sheets) == 1 && t.options.Sheet == "" {
			return s, nil
		}
		names = append(names, fault.Quote(s.name))
	}
	if t.options.Sheet != "" {
		return worksheet{}, ErrBadSetting.Msgf("The workbook has no sheet %s. It has %.500s.", fault.Quote(t.options.Sheet), strings.Join(names, ", ")).At("Sheet")
	}
	for _, s := range w.sheets {
		var rows []Row
		_, err := w.readRows(ctx, s, t.gather(&rows))
		if err != nil && !errors.Is(err, errEnough) {
			return s, err
		}
		if len(rows) > 0 {
			filled = append(filled, s)
		}
		if at, best := t.bestHeader(rows); 2*best.known > best.filled && at < len(rows)-1 {
			fitting = append(fitting, s)
		}
	}
	switch {
	case len(filled) == 0:
		return worksheet{}, ErrUnreadable.Msgf("The workbook is empty.")
	case len(filled) == 1:
		return filled[0], nil
	case len(fitting) == 1:
		return fitting[0], nil
	}
	return worksheet{}, ErrAmbiguous.Msgf("The workbook has the sheets %.500s. Name one as Sheet.", strings.Join(names, ", ")).At("Sheet")
}
