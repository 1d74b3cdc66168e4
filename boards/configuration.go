package boards

import (
	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var documents = entity.Documents[boardwire.Board]{
	Family: family, Plural: "boards", Key: func(b *boardwire.Board) *string { return &b.Key }, Declare: declare, Describe: describe, Errors: []*fault.Code{ErrBadBoard},
}

func (m *Module) configurationOperations() []*op.Operation {
	return documents.Operations(m.records, func(req boardwire.ReplaceRequest) (boardwire.Board, entitywire.Consent) {
		return req.Board, req.Consent
	})
}
