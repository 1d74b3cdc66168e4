// Stages, reads and replaces assignments through the generated structs.
package main

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
)

func main() {
	sdk.Serve(
		sdk.BeforeSave("case.staff", schema.CaseEntity, staff),
		sdk.Validation("note.one", schema.NoteEntity, oneNote, sdk.Reads(schema.NoteEntity), sdk.Reads(schema.CaseEntity)),
		sdk.Command("open", open, sdk.AnyAuthenticatedUser()),
		sdk.Command("handOver", handOver, sdk.AnyAuthenticatedUser()),
	)
}

func staff(_ context.Context, save *sdk.Save[schema.Case]) error {
	if save.New.Team != nil {
		save.New.Crew = append(save.New.Crew, wire.Assignment{GroupID: *save.New.Team})
	} else if save.New.Code != nil {
		save.New.Crew = sdk.Assignments{{UserID: *save.New.Code}}
	}
	return nil
}

func oneNote(ctx context.Context, save *sdk.Save[schema.Note]) error {
	parent, err := schema.CaseEntity.Get(ctx, *save.New.Case)
	if err != nil {
		return err
	}
	others, err := schema.NoteEntity.Query(ctx, sdk.Query{
		Filter: "record.case == params.case && assignedToUser(record.case.lead, params.lead)",
		Params: map[string]any{"case": parent.ID, "lead": parent.Lead[0].UserID},
	})
	if err == nil && len(others.Items) > 0 {
		return sdk.Reject("case", "note.second", "A case has one note.")
	}
	return err
}

func open(ctx context.Context, args struct{ Crew sdk.Assignments }) (uuid.UUID, error) {
	made, err := schema.CaseEntity.Create(ctx, schema.Case{Crew: args.Crew})
	return made.ID, err
}

type handOverArgs struct {
	ID uuid.UUID
	To string
}

// handOver answers with what its caller could do before, and whether the successor may view the case.
func handOver(ctx context.Context, args handOverArgs) (string, error) {
	actions, err := schema.CaseEntity.Actions(ctx, args.ID)
	if err != nil {
		return "", err
	}
	current, err := schema.CaseEntity.Responsibilities(ctx, args.ID, wire.AssignmentsRequest{})
	if err != nil {
		return "", err
	}
	if _, err := schema.CaseEntity.Assign(ctx, args.ID, current.RowVersion, "lead", "Holiday", wire.Assignment{UserID: args.To}); err != nil {
		return "", err
	}
	explanation, err := schema.CaseEntity.Explain(sdk.AsSystem(ctx), args.ID, args.To)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(actions, explanation.Actions[0].Allowed), nil
}
