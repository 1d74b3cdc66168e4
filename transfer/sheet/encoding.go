package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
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

const nameEncoding = "Save the file as UTF-8, or name its Encoding, such as windows-1252, windows-1250, macintosh or utf-16le."

// readText reads a file that is CSV or JSON. Its encoding is that of its byte-order mark, or the one that is named, or UTF-8.
func (t *Table) readText(ctx context.Context, file *spool.File) error {
	name := cmp.Or(t.options.Encoding, "utf-8")
	charset, _ := htmlindex.Get(name)
	if charset == nil {
		charset, _ = ianaindex.IANA.Encoding(name) // It has the code pages of DOS.
	}
	if charset == nil {
		return ErrBadSetting.Msgf("%s is no encoding, such as utf-8, windows-1250 or shift_jis.", fault.Quote(name)).At("Encoding")
	}
	through := func(decoder transform.Transformer) io.Reader {
		return transform.NewReader(bufio.NewReaderSize(watched{ctx, file.From(0)}, chunk), decoder)
	}
	open := func() io.Reader { return through(unicode.BOMOverride(charset.NewDecoder())) }

	// A decoder puts U+FFFD for what it cannot read. Only in valid UTF-8 is that character known to be the file's own.
	if _, err := io.Copy(io.Discard, through(encoding.UTF8Validator)); err != nil || charset != unicode.UTF8 {
		if err := refuseUndecoded(open()); err != nil {
			return err
		}
	}
	start, err := io.ReadAll(io.LimitReader(open(), 2*chunk))
	switch {
	case err != nil:
		return err
	case bytes.IndexByte(start[:min(len(start), 64)], 0) >= 0:
		return ErrAmbiguous.Msgf("The file starts with NUL characters, which no text has. %s", nameEncoding).At("Encoding")
	case startsJSON.Match(start) && t.options.Separator == "":
		return t.readJSON(open())
	}
	return t.readCSV(start, open)
}

// refuseUndecoded names the first place at which the text has no character.
func refuseUndecoded(decoded io.Reader) error {
	const shown = 20
	text := bufio.NewReaderSize(decoded, chunk)
	for line := 1; ; {
		switch r, _, err := text.ReadRune(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case r == '\n':
			line++
		case r == utf8.RuneError:
			after, _ := text.Peek(shown) // The text may end sooner.
			place, _, _ := strings.Cut(strings.ToValidUTF8(string(r)+string(after), string(r)), "\n")
			return ErrAmbiguous.Msgf("Line %d has a character that cannot be read, at %s. %s", line, fault.Quote(strings.TrimSpace(place)), nameEncoding).At("Encoding")
		}
	}
}
