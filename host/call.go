package host

import (
	"context"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/op"
)

// Call makes an operation as the system, for the program that started the host.
func (h *Host) Call(ctx context.Context, method, path string, request, result any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	data, failure := h.dispatcher.Do(ctx, op.Request{Method: method, Path: path, Body: body, Credential: op.AsSystem, Stoppable: true})
	if failure != nil {
		return failure
	}
	return json.Unmarshal(data, result)
}
