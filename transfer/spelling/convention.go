// Package spelling reads numbers, dates, times and booleans as people write them. Where a text has
// more than one meaning, it gives them all, and a column's other values decide.
package spelling

// Conventions is a set of ways to write a value: of Point and Comma, or of DMY, MDY and YMD.
type Conventions uint8

// The decimal separators, and the orders of a date's parts.
const (
	Point Conventions = 1 << iota
	Comma
	DMY
	MDY
	YMD
	Separators = Point | Comma
	Orders     = DMY | MDY | YMD
	count      = 5
)

// Names holds the setting for each convention.
var Names = map[Conventions]string{Point: ".", Comma: ",", DMY: "DMY", MDY: "MDY", YMD: "YMD"}

// Named returns the convention that a setting names.
func Named(setting string) (c Conventions) {
	for convention, name := range Names {
		if name == setting {
			c = convention
		}
	}
	return c
}

// Readings holds what a text means under each convention, and "" under one that does not allow it.
type Readings [count]string

func (r *Readings) set(under Conventions, meaning string) {
	for i := range r {
		if under>>i&1 != 0 {
			r[i] = meaning
		}
	}
}

// Valid returns the conventions that allow the text.
func (r *Readings) Valid() (valid Conventions) {
	for i, meaning := range r {
		if meaning != "" {
			valid |= 1 << i
		}
	}
	return valid
}

// Under returns the text's meaning under some conventions, and a second one if they do not agree.
func (r *Readings) Under(possible Conventions) (meaning, other string) {
	for i, one := range r {
		switch {
		case possible>>i&1 == 0 || one == "" || one == meaning:
		case meaning == "":
			meaning = one
		default:
			return meaning, one
		}
	}
	return meaning, ""
}

// Example is a text that has several meanings, and its row.
type Example struct {
	Row  int
	Text string
	Readings
}

// Evidence collects what the values of one column tell of its convention.
type Evidence struct {
	// RuledOut holds the conventions that some value does not allow.
	RuledOut Conventions
	// examples holds, for each pair of conventions, the first text on which they differ.
	examples map[Conventions]*Example
}

// Add takes one value of a family of conventions. One that none of them allows tells nothing.
func (e *Evidence) Add(family Conventions, row int, text string, r Readings) {
	if valid := r.Valid(); valid != 0 {
		e.RuledOut |= family &^ valid
	}
	if _, other := r.Under(family); other == "" {
		return
	} else if e.examples == nil {
		e.examples = map[Conventions]*Example{}
	}
	for i := range r {
		for j := range i {
			if pair := Conventions(1<<i | 1<<j); r[i] != "" && r[j] != "" && r[i] != r[j] && e.examples[pair] == nil {
				e.examples[pair] = &Example{row, text, r}
			}
		}
	}
}

// Open returns the first value that still has several meanings under these conventions, or nil.
func (e *Evidence) Open(possible Conventions) (first *Example) {
	for pair, example := range e.examples {
		if pair&possible == pair && (first == nil || example.Row < first.Row) {
			first = example
		}
	}
	return first
}
