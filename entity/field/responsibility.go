package field

import (
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// A Responsibility holds assignments of users and groups. They are read with their record, and can
// be given when it is created, but they have a version of their own and change by a route of their own.
var responsibilityType = behaviour{
	kind: value.Rows, settings: []string{"Single", "AssignCreator"}, unordered: true,
	configure: func(f *Field) *fault.Error {
		f.Column = ""
		return f.refuseSettings("Default", "Computed", "RequiredWhen")
	},
	check: func(f *Field, v value.Value) *fault.Error { return assignment.Of(v).CheckOverlaps(f.Single) },
}

// IsResponsibility reports whether the field's value is that of an assignment.List.
func (f *Field) IsResponsibility() bool { return f.Type == entitywire.Responsibility }

func (f *Field) parseAssignments(raw []byte) (value.Value, *fault.Error) {
	var given []wire.Assignment
	if problem := strictjson.Decode(raw, &given); problem != nil {
		return value.Value{}, ErrType.Msgf("%s must be a list of {UserId or GroupId, EffectiveFrom, EffectiveTo}, where the times are optional. %s",
			f.Label(), problem.Problems[0].Message)
	}
	list, problem := assignment.Read(given)
	return list.Value(), problem
}

func appendAssignments(dst []byte, v value.Value) []byte {
	dst = append(dst, '[')
	for i, a := range assignment.Of(v).Wire() {
		if i > 0 {
			dst = append(dst, ',')
		}
		if a.UserID != "" {
			dst = value.OfText(a.UserID).AppendJSON(append(dst, `{"UserId":`...), 0)
		} else {
			dst = value.OfText(a.GroupID).AppendJSON(append(dst, `{"GroupId":`...), 0)
		}
		if dst = value.OfTime(a.EffectiveFrom).AppendJSON(append(dst, `,"EffectiveFrom":`...), 0); !a.EffectiveTo.IsZero() {
			dst = value.OfTime(a.EffectiveTo).AppendJSON(append(dst, `,"EffectiveTo":`...), 0)
		}
		dst = append(dst, '}')
	}
	return append(dst, ']')
}
