package spelling

import "strings"

var booleans = func() map[string]bool {
	words := map[string]bool{}
	for meaning, list := range map[bool]string{
		true:  "true yes y t 1 1.0 on x checked ✓ ✔ ☑ ja j wahr waar oui vrai sí si sì sim verdadero verdadeiro vero",
		false: "false no n f 0 0.0 off unchecked ✗ ✘ ☐ nein nee falsch onwaar non faux não falso",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] = meaning
		}
	}
	return words
}()

// Boolean reads a word for yes or no.
func Boolean(text string) (meaning, known bool) {
	meaning, known = booleans[strings.ToLower(text)]
	return meaning, known
}
