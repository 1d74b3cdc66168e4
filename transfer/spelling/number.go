package spelling

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// written matches a sign, a unit, a sign, digits with their separators, an exponent, a sign and a unit.
	written = regexp.MustCompile(`^([-+]?) ?([A-Za-z]{3}|[A-Z]{0,2}\p{Sc})? ?([-+]?)([\d.,][\d.,' ]*?)([eE][-+]?\d{1,3})?(-?) ?([A-Za-z]{3}|[A-Z]{0,2}\p{Sc})?$`)
	// grouped matches thousands, also as in India, once each separator is an underscore.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(_\d{3})+$|^[1-9]\d?(_\d{2})+_\d{3}$`)
)

// plainer replaces the spaces, dashes, apostrophes and wide forms that typography and other keyboards bring.
func plainer(r rune) rune {
	switch {
	case r < 0x80:
		return r
	case unicode.IsSpace(r):
		return ' '
	case r == '−', unicode.Is(unicode.Pd, r):
		return '-'
	case r == '’':
		return '\''
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case unicode.Is(unicode.Cf, r): // Marks of direction.
		return -1
	}
	return r
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// Number reads a number under each decimal separator, as plain digits. unit is its currency's sign or code, if it has one.
func Number(text string) (r Readings, unit string) {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	switch {
	case isDigits(whole) && !hasPoint:
		r.set(Separators, text)
		return r, ""
	case isDigits(whole) && isDigits(fraction) && len(fraction) != 3:
		r.set(Point, text)
		return r, ""
	}
	text = strings.TrimSpace(strings.Map(plainer, text))
	if strings.HasPrefix(text, "(") && strings.Count(text, ")") == 1 { // As accountants write a loss.
		text = "-" + strings.TrimSpace(strings.Replace(text[1:], ")", "", 1))
	} else if before, after, found := strings.Cut(text, "("); found && strings.HasSuffix(after, ")") {
		text = before + "-" + strings.TrimSuffix(after, ")")
	}
	m := written.FindStringSubmatch(text)
	if m == nil || len(m[1]+m[3]+m[6]) > 1 || m[2] != "" && m[7] != "" {
		return r, ""
	}
	for convention, point := range map[Conventions]string{Point: ".", Comma: ","} {
		if digits := plainDigits(m[4], point); digits != "" {
			r.set(convention, strings.Trim(m[1]+m[3]+m[6], "+")+digits+m[5])
		}
	}
	return r, m[2] + m[7]
}

// plainDigits returns "" unless the digits are grouped in a way that goes with this decimal separator.
func plainDigits(text, point string) string {
	whole, fraction, _ := strings.Cut(text, point)
	if at := strings.IndexAny(whole, ".,' "); at >= 0 {
		if whole = strings.ReplaceAll(whole, whole[at:at+1], "_"); !grouped.MatchString(whole) {
			return ""
		}
		whole = strings.ReplaceAll(whole, "_", "")
	}
	switch {
	case fraction == "":
		return whole
	case !isDigits(fraction):
		return ""
	case whole == "":
		whole = "0"
	}
	return whole + "." + fraction
}
