package value

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold gives the form in which two spellings of a name are the same.
func Fold(name string) string {
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(strings.TrimSpace(name))))
}
