package main

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/taskwire"
	"workspace/schema"
)

func main() {
	sdk.Serve(
		sdk.Command("survey", survey, sdk.AnyAuthenticatedUser()),
		sdk.Command("grab", func(ctx context.Context, _ struct{}) (taskwire.Task, error) {
			return sdk.Tasks.TakeNext(sdk.AsSystem(ctx), "shop", taskwire.TakeNextRequest{})
		}, sdk.AnyAuthenticatedUser()),
		sdk.Validation("fair", schema.ReportForm.Parts, func(ctx context.Context, save *sdk.Save[schema.ReportData]) error {
			if _, err := sdk.Tasks.Create(ctx, taskwire.Content{}); save.New.Hours == 99 {
				return err
			} else if save.New.Hours > 24 {
				return sdk.Reject("hours", "report.tooLong", "A day has 24 hours.")
			}
			return nil
		}),
		sdk.OnEvent("followUp", sdk.TaskEvent(taskwire.Cancel), func(ctx context.Context, event sdk.Event[taskwire.Change]) error {
			_, err := sdk.Tasks.Create(ctx, taskwire.Content{Definition: "repair", Queue: "shop", Subject: "Was " + string(event.Data.From)})
			return err
		}),
	)
}

// survey takes a task through its life as its caller, and returns the size that it was asked for.
func survey(ctx context.Context, args struct{ Hours int64 }) (result struct {
	Task uuid.UUID
	Size int64
}, _ error) {
	input, err := schema.OrderForm.Values(schema.OrderData{Note: new("By code")})
	if err != nil {
		return result, err
	}
	task, err := sdk.Tasks.Create(ctx, taskwire.Content{Definition: "survey", Subject: "Roof", ResponsibleWorkerID: "w-ann", Input: input, Priority: 1 << 62})
	if err == nil {
		task, err = sdk.Tasks.Do(ctx, taskwire.Start, task, "")
	}
	if err != nil {
		return result, err
	}
	order, err := schema.OrderForm.Get(ctx, task.ID, taskwire.Input)
	if _, wrong := schema.OrderForm.Get(ctx, task.ID, taskwire.Working); err != nil || wrong == nil {
		return result, errors.Join(err, errors.New("the forms are mixed up"))
	}
	report, err := schema.ReportForm.Get(ctx, task.ID, taskwire.Working)
	if err == nil {
		task, err = schema.ReportForm.Edit(ctx, task, taskwire.Working, report, func(r *schema.ReportData) { r.Hours = args.Hours })
	}
	if err == nil {
		task, err = sdk.Tasks.Complete(ctx, task, "done", "")
	}
	result.Task, result.Size = task.ID, *order.Size
	return result, err
}
