package field

import (
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// A File holds the id of an uploaded file. The module of attachments checks it, and keeps the file for as long as it is used.
// It learns of that only from saves, so a change of definition must not fill the field.
var fileType = behaviour{
	kind: value.ID, unordered: true,
	configure: func(f *Field) *fault.Error { return f.refuseSettings("Default", "Computed") },
}
