package attachments

import (
	"mime"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/purlin/purlin/internal/fault"
)

// MaxNameLength is the most characters in a file's name.
const MaxNameLength = 255

// ErrBadName reports a name that a file cannot have.
var ErrBadName = fault.Refused("filesystem.file.name.invalid", "A file needs a Name of 1 to 255 characters, with no control characters.")

// cleanName drops the folders that some clients send. It refuses the marks that reverse text, by which "exe" can read as "pdf".
func cleanName(given string) (string, error) {
	name := norm.NFC.String(strings.TrimSpace(given[strings.LastIndexAny(given, `/\`)+1:]))
	misleads := func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r)
	}
	if strings.Trim(name, ".") == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > MaxNameLength || strings.ContainsFunc(name, misleads) {
		return "", ErrBadName.New().At("Name")
	}
	return name, nil
}

// cleanMediaType drops parameters, and gives "" for what says nothing: many clients call every file a stream of bytes.
func cleanMediaType(given string) string {
	declared, _, _ := mime.ParseMediaType(given)
	if declared == anyBytes || !strings.Contains(declared, "/") || len(declared) > MaxNameLength {
		return ""
	}
	return declared
}

const anyBytes = "application/octet-stream"
