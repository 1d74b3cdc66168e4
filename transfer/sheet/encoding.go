package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/spool"
)

const western = "windows-1252"

// isWestern reports whether Windows saves text in that code page under a locale.
func isWestern(locale string) bool {
	language, _, _ := strings.Cut(locale, "-")
	return slices.Contains(strings.Fields("af ca da de en es eu fi fr ga gl id is it ms nb nl nn no pt sv sw"), cmp.Or(language, "en"))
}

// foreign matches what Western text does not have, and that of another code page has when it is read as Western:
// a byte with no meaning, a word of accented letters alone, a sign or a capital inside a word, or the two bytes of a letter in UTF-8.
var foreign = regexp.MustCompile(`[\x{80}-\x{9F}\x{FFFD}]|[À-ÿ]{4}|\pL[¡-¬¯-³¸-¿×÷‚ƒ„†‡ˆ‰‹˜›]\pL|\p{Ll}[À-ÞŠŒŽŸ]|[ÂÃ][^\x00-\x7F]|[ìùò][b-df-hj-np-tv-z]`)

// readText reads a file that is CSV or JSON.
func (t *Table) readText(ctx context.Context, file *spool.File) error {
	open, err := t.decoded(ctx, file)
	if err != nil {
		return err
	}
	start, err := io.ReadAll(io.LimitReader(open(), 2*chunk))
	switch {
	case err != nil:
		return err
	case bytes.IndexByte(start[:min(len(start), 64)], 0) >= 0:
		return ErrUnreadable.Msgf("The file is not text in %s. Save it as UTF-8, or name its Encoding.", t.Encoding)
	case startsJSON.Match(start) && t.options.Separator == "":
		return t.readJSON(open())
	}
	return t.readCSV(start, open)
}

// decoded settles the encoding, and returns a way to read the file as UTF-8 with no byte-order mark.
func (t *Table) decoded(ctx context.Context, file *spool.File) (open func() io.Reader, err error) {
	start := make([]byte, 2)
	_, _ = file.ReadAt(start, 0) // What a short file lacks stays zero.
	switch t.Encoding = strings.ToLower(t.options.Encoding); {
	case string(start) == "\xFF\xFE":
		t.Encoding = "utf-16le"
	case string(start) == "\xFE\xFF":
		t.Encoding = "utf-16be"
	case t.Encoding == "":
		_, err := io.Copy(io.Discard, transform.NewReader(bufio.NewReaderSize(watched{ctx, file.From(0)}, chunk), encoding.UTF8Validator))
		if t.Encoding, t.Assumed = "utf-8", errors.Is(err, encoding.ErrInvalidUTF8); t.Assumed {
			t.Encoding = western
		} else if err != nil {
			return nil, err
		}
	}
	charset, _ := htmlindex.Get(t.Encoding)
	if charset == nil {
		charset, _ = ianaindex.IANA.Encoding(t.Encoding) // It has the code pages of DOS.
	}
	if charset == nil {
		return nil, ErrBadSetting.Msgf("%s is no encoding, such as utf-8, windows-1250 or shift_jis.", fault.Quote(t.options.Encoding)).At("Encoding")
	}
	open = func() io.Reader {
		return transform.NewReader(bufio.NewReaderSize(watched{ctx, file.From(0)}, chunk), unicode.BOMOverride(charset.NewDecoder()))
	}
	if t.Encoding == "utf-8" && t.options.Encoding == "" {
		return open, nil
	}
	return open, t.checkDecoding(open())
}

// checkDecoding refuses text that shows its encoding to be the wrong one.
func (t *Table) checkDecoding(text io.Reader) error {
	lines := bufio.NewReaderSize(text, chunk)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		at := bytes.Index(line, []byte(string(utf8.RuneError)))
		if t.Assumed && bytes.ContainsFunc(line, func(r rune) bool { return r >= utf8.RuneSelf }) {
			if match := foreign.FindIndex(bytes.ToValidUTF8(line, nil)); match != nil {
				at = match[0]
			} else if !isWestern(t.options.Locale) {
				at = bytes.IndexFunc(line, func(r rune) bool { return r >= utf8.RuneSelf })
			}
		}
		if at >= 0 {
			around := strings.TrimSpace(strings.ToValidUTF8(string(line[max(0, at-20):min(len(line), at+30)]), ""))
			if !t.Assumed {
				return ErrUnreadable.Msgf("Line %d is not text in %s, at %s.", number, t.Encoding, fault.Quote(around)).At("Encoding")
			}
			return ErrAmbiguous.Msgf("The file is not UTF-8, and does not say what it is. As %s, line %d would have %s. "+
				"Save it as UTF-8, or name its Encoding, such as %[1]s, windows-1250 or macintosh.", western, number, fault.Quote(around)).At("Encoding")
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, bufio.ErrBufferFull):
			number--
		case err != nil:
			return err
		}
	}
}
