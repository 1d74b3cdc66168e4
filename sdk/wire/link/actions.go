package link

import "encoding/json"

// ReadCollection is the method of a Call for a page of the records that an action is launched on.
// Its body is a CollectionPage, and its answer a page of records.
const ReadCollection = "COLLECTION"

// CollectionPage asks for one page of a collection.
type CollectionPage struct {
	Cursor string
	// Count asks for the number of records, instead of any of them.
	Count bool
}

// Action is the body of an Invoke of an action, which answers with a functionwire.ActionResult.
type Action struct {
	Records []json.RawMessage
	Input   json.RawMessage
}

// Judgement is the body of an Invoke of an invariant. It answers with an array that has, for each
// operation, the code of a denial or "".
type Judgement struct {
	Operations []string
	Parameters json.RawMessage
	Resource   json.RawMessage
}
