package field

import "github.com/purlin/purlin/internal/fault"

// An InverseReference stores nothing. It leads to the records of Target whose field Via points here.
var inverseType = behaviour{
	settings: []string{"Target", "Via"}, unordered: true,
	configure: func(f *Field) *fault.Error {
		if f.Column = ""; f.Target == "" || f.Via == "" {
			return invalid("Via", "An InverseReference needs a Target, and as Via the key of that definition's reference to this one.")
		}
		return f.refuseSettings("Required", "Default", "Computed", "RequiredWhen", "EditableWhen")
	},
}
