package tasks_test

import (
	"fmt"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func ownedBy(r eventwire.Resource) string {
	return fmt.Sprintf("?OwnerKind=%s&OwnerContext=%s&OwnerId=%s", r.Kind, r.Context, r.ID)
}

func (d desk) upload(r eventwire.Resource) *Answer {
	return d.Post("attachments"+ownedBy(r)+"&Name=note.txt", "Some words")
}

func TestCommentsAndFilesFollowTheTask(t *testing.T) {
	s := newShop(t)
	stranger, work := desk{s.User("sam")}, s.dee.queued("a")
	owner := *work.Resource()
	remark := Values{"Owner": owner, "Text": "Hello"}
	s.bob.Post("comments", remark).Fails(403, forbidden)
	s.bob.do(s.bob.do(work, taskwire.Take), taskwire.Complete)
	s.bob.Post("comments", remark).OK()
	download := "attachments/" + Data[filewire.Attachment](s.bob.upload(owner)).ID.String() + "/download"
	Equal(t, []int{200, 404, 404}, []int{s.ann.Get(download).Status, stranger.Get(download).Status, stranger.Get("comments" + ownedBy(owner)).Status})
	Equal(t, false, s.bob.Post("tags", Values{"Owner": owner, "Names": []string{"red"}}).Status == 200)
	s.Get("comments"+ownedBy(eventwire.Resource{Kind: "Task", Context: "call", ID: work.ID})).Fails(404, "resources.notFound")

	var types []string
	for _, event := range Data[wire.Page[commentwire.Activity]](s.ann.Get("activity" + ownedBy(owner))).Items {
		types = append(types, event.Type)
	}
	Equal(t, []string{"attachment.Add", "comment.Add", "task.Complete", "task.Take", "task.Create"}, types)
}

func TestInstructionsAreReadThroughATask(t *testing.T) {
	s := newShop(t)
	s.configure("task-definitions/survey", Values{"Grants": []Values{{"Allow": []string{"Create"}, "Roles": []string{"lead"}}}})
	roof := s.admin.direct("bob", survey())
	instructions := Data[taskwire.Instructions](s.bob.Get(pathOf(roof) + "/instructions"))
	s.bob.upload(instructions.Owner).Fails(403, forbidden)
	download := "attachments/" + Data[filewire.Attachment](s.admin.upload(instructions.Owner)).ID.String() + "/download"
	Equal(t, []any{"Take a *photo*.", "Some words", 404}, []any{instructions.Text, s.bob.Get(download).Body, s.ann.Get(download).Status})
	s.admin.do(roof, taskwire.AssignResponsible, to("ann"))
	Equal(t, []int{404, 200}, []int{s.bob.Get(download).Status, s.ann.Get(download).Status})
}

func TestEventsGoToThoseWhoSeeTheTask(t *testing.T) {
	s := newShop(t)
	stream := s.bob.Listen("Context=call")
	s.ann.direct("tim")
	call := s.bob.do(s.ann.direct("bob"), taskwire.Start)
	Equal(t, "task.Create", stream.Next().Type)
	event := stream.Next()
	Equal(t, []any{"task.Start", call.Resource(), `{"RowVersion":"2","From":"Idle","State":"InProgress","PerformerWorkerId":"w-bob"}`}, []any{event.Type, event.Resource, string(event.Data)})
	s.ann.try(call, taskwire.AssignResponsible, to("ann")).Fails(422, "tasks.runtime.reasonRequired@Reason")
	s.ann.do(call, taskwire.AssignResponsible, to("ann", because))
	Equal(t, eventwire.Leave, stream.Next().Type)
	s.ann.direct("bob", survey())
	Equal(t, []int{0, 1}, []int{len(s.dee.Feed("", "").Items), len(s.bob.Feed("", "Types=task,taskPart&Context=survey").Items)})
}
