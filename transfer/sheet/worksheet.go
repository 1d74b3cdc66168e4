package sheet

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// maxTexts is the most shared strings in a workbook. Each takes four bytes of memory.
const maxTexts = 20_000_000

// The size of a worksheet in Excel.
const (
	sheetColumns = 1 << 14
	sheetRows    = 1 << 20
)

// escape is how a workbook writes a character that XML cannot hold.
var escape = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escape.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// content is what the element of a cell or of a shared string holds.
type content struct {
	text              []byte
	hasValue, formula bool
}

// read reads to the end of the element. It joins the runs of rich text, and leaves out their pronunciation.
func (c *content) read(decoder *xml.Decoder) error {
	*c = content{text: c.text[:0]}
	for depth, wanted, phonetic := 1, false, false; depth > 0; {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			depth, phonetic, c.formula = depth+1, phonetic || name == "rPh", c.formula || name == "f"
			wanted = (name == "v" || name == "t") && !phonetic
			c.hasValue = c.hasValue || wanted
		case xml.EndElement:
			depth, wanted, phonetic = depth-1, false, phonetic && token.Name.Local != "rPh"
		case xml.CharData:
			if wanted {
				c.text = append(c.text, token...)
			}
		case nil:
			return err
		}
	}
	return nil
}

func (w *workbook) readTexts(ctx context.Context, part string) error {
	var c content
	texts, end := bufio.NewWriterSize(w.texts, chunk), 0
	err := w.each(ctx, part, []string{"si"}, func(decoder *xml.Decoder, _ xml.StartElement) error {
		if err := c.read(decoder); err != nil {
			return err
		} else if len(w.ends) == maxTexts {
			return ErrTooLarge.Msgf("The workbook has more than %d different texts. Split it, or save it as CSV.", maxTexts)
		}
		n, err := texts.Write(c.text)
		end += n
		w.ends = append(w.ends, uint32(end))
		return err
	})
	return errors.Join(err, texts.Flush())
}

func (w *workbook) sharedText(number string) (string, error) {
	i, err := strconv.Atoi(number)
	if err != nil || i < 0 || i >= len(w.ends) {
		return "", errors.New("a cell names a text that it does not have")
	}
	var start uint32
	if i > 0 {
		start = w.ends[i-1]
	}
	text := make([]byte, w.ends[i]-start)
	_, err = w.texts.ReadAt(text, int64(start))
	return string(text), err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// columnOf reads the letters of a cell's name, such as AB7. It counts from 0, and gives -1 if there are none.
func columnOf(name string) (column int) {
	for i := 0; i < min(len(name), 4) && name[i] >= 'A' && name[i] <= 'Z'; i++ {
		column = 26*column + int(name[i]-'A') + 1
	}
	return column - 1
}

// ColumnName returns the letters of a column, counted from 0.
func ColumnName(column int) (name string) {
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}

func (w *workbook) readRows(ctx context.Context, s worksheet, add func(number int, cells []Cell) error) (merged merges, _ error) {
	var cells []Cell
	var c content
	number := 0
	err := w.each(ctx, s.part, []string{"row", "mergeCell"}, func(decoder *xml.Decoder, row xml.StartElement) error {
		if row.Name.Local == "mergeCell" {
			return cmp.Or(c.read(decoder), merged.note(attribute(row, "ref")))
		}
		stated, _ := strconv.Atoi(attribute(row, "r"))
		number, cells = max(stated, number+1), cells[:0]
		for column, size := -1, 0; ; {
			token, err := decoder.RawToken()
			if _, ended := token.(xml.EndElement); ended {
				return add(number, cells)
			} else if err != nil {
				return err
			}
			element, starts := token.(xml.StartElement)
			if !starts {
				continue
			} else if err := c.read(decoder); err != nil {
				return err
			} else if element.Name.Local != "c" {
				continue
			}
			cell, err := w.cellOf(element, c)
			switch column, size = max(columnOf(attribute(element, "r")), column+1), size+len(cell.Text); {
			case err != nil:
				return fmt.Errorf("in row %d, %w", number, err)
			case cell.Kind == Empty:
			case column >= MaxColumns:
				return tooManyColumns(number)
			case size > MaxRowSize:
				return tooLargeRow(number)
			default:
				cells = append(append(cells, make([]Cell, column-len(cells))...), cell)
			}
		}
	})
	return merged, err
}

func (w *workbook) cellOf(element xml.StartElement, c content) (_ Cell, err error) {
	var format style
	if i, _ := strconv.Atoi(attribute(element, "s")); i >= 0 && i < len(w.styles) {
		format = w.styles[i]
	}
	kind, text := attribute(element, "t"), string(c.text)
	if kind == "s" && text != "" {
		text, err = w.sharedText(text)
	}
	switch isText := kind == "s" || kind == "str" || kind == "inlineStr"; {
	case c.formula && (!c.hasValue || text == "" && !isText):
		return Cell{Broken, "is a formula that was never calculated; open the workbook in a spreadsheet and save it again"}, nil
	case text == "":
		return Cell{}, err
	case isText && format.verbatim:
		return Cell{Verbatim, unescape(text)}, err
	case isText:
		return Cell{Text, unescape(text)}, err
	case kind == "b":
		return Cell{Boolean, strconv.FormatBool(text == "1" || text == "true")}, nil
	case kind == "d":
		return Cell{Moment, text}, nil
	case kind == "e":
		return errorCell(text), nil
	}
	return format.cellOf(strings.TrimSpace(text), w.counts1904), nil
}
