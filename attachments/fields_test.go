package attachments_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func forField(c *Client, field, name, content string) filewire.Attachment {
	return upload(c, "OwnerContext=contract&Field="+field, name, content)
}

func rows(ids ...uuid.UUID) (all []Values) {
	for _, id := range ids {
		all = append(all, Values{"Values": Values{"file": id}})
	}
	return all
}

func showing(images ...filewire.Attachment) (text string) {
	for _, image := range images {
		text += fmt.Sprintf("![](%s%s)\n", filewire.ImageScheme, image.ID)
	}
	return text
}

func TestFileFields(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{})
	ann, bob := ws.User("ann"), ws.User("bob")
	scan, first, second := forField(ann, "scan", "signed.pdf", "%PDF-"), forField(ann, "annexes.file", "first.txt", "1"), forField(ann, "annexes.file", "second.txt", "2")
	download(bob, scan).Fails(404, noFile)
	values := Values{"title": "Lease", "shared": true, "scan": scan.ID, "annexes": rows(first.ID, second.ID, first.ID)}
	bob.TryCreate("contract", values).Fails(422, unavailable+"@scan", unavailable+"@annexes[0].file", unavailable+"@annexes[1].file")
	ann.TryCreate("contract", Values{"scan": uuid.New()}).Fails(422, unavailable+"@scan")
	tryUpload(ann, "OwnerContext=contract&Field=title", "a.txt", "a").Fails(400, "filesystem.upload.invalid@Field")

	lease := ann.Create("contract", values)
	ws.sweepAfter(2*day, 2*day)
	Equal(t, []string{"signed.pdf", "first.txt", "second.txt"}, names(bob, ownerOf(lease)+"&InFields=true"))
	Equal(t, [][]string{{"Lease"}, {"Lease"}, nil}, [][]string{found(bob, "signed"), found(bob, "second"), names(bob, ownerOf(lease))})
	copied := bob.Create("contract", Values{"title": "Copy", "scan": scan.ID})

	lease = ann.Update(lease, Values{"scan": nil, "annexes": rows(first.ID)})
	download(bob, first).OK()
	download(bob, scan).OK()
	download(ann, scan).Fails(404, noFile)
	download(ann, second).Fails(404, noFile)
	Equal(t, nil, found(ann, "second"))
	ws.sweepAfter(29 * day)
	download(ws.Client, second).OK() // It stands in the history, which the owner sees.
	ws.Do(http.MethodDelete, "admin/"+pathOf(scan), nil).Fails(409, "filesystem.file.stillNeeded")
	ws.sweepAfter(2*day, 2*day)
	download(ws.Client, second).Fails(404, noFile)
	download(bob, scan).OK()

	ws.DB.Run(`UPDATE purlin.attachments SET damaged = true WHERE id = $1`, first.ID)
	lease = ann.Update(lease, Values{"title": "Unrelated", "annexes": rows(first.ID, first.ID)})
	for _, r := range []Record{lease, copied} {
		ws.TryDelete(ws.Archive(r)).OK()
	}
	ws.sweepAfter(31*day, 2*day)
	Equal(t, 0, ws.DB.Int(`SELECT (SELECT count(*) FROM purlin.attachments) + (SELECT count(*) FROM purlin.file_parts)`))
}

func TestAHiddenFieldHidesItsFile(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann := ws.User("ann")
	opinion := forField(ws.Client, "opinion", "risky.txt", "risky")
	lease := ws.Update(ann.Create("contract", Values{"title": "Lease"}), Values{"opinion": opinion.ID})
	download(ann, opinion).Fails(404, noFile)
	ann.TryUpdate(lease, Values{"scan": opinion.ID}).Fails(422, unavailable+"@scan")
	tryUpload(ann, "OwnerContext=contract&Field=opinion", "a.txt", "a").Fails(400, "filesystem.upload.invalid@Field")
	Equal(t, [][]string{nil, nil, {"Lease"}}, [][]string{names(ann, ownerOf(lease)+"&InFields=true"), found(ann, "risky"), found(ws.Client, "risky")})
}

func TestAFileThatAChangeCopiesIsKeptAndShown(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{})
	ws.Apply(map[string]string{"entities/receipt.yaml": `{Key: receipt, Fields: [{Key: scan, Type: File}, {Key: copy, Type: File, Computed: record.scan}]}`}).Says("takes no Computed")
	ws.Define(`{Key: receipt, Fields: [{Key: contract, Type: Reference, Target: contract}, {Key: copy, Type: File}],
  Changes: [{Field: copy, Value: record.contract.scan}], Access: [{Role: everyone, Allow: [View]}]}`)
	scan := forField(ws.Client, "scan", "signed.txt", "signed")
	ann, lease := ws.User("ann"), ws.Create("contract", Values{"scan": scan.ID})
	download(ann, scan).Fails(404, noFile)
	ws.Create("receipt", Values{"contract": lease.ID})
	Equal(t, "signed", download(ann, scan).OK().Body)
	ws.Update(lease, Values{"scan": nil})
	ws.sweepAfter(31*day, 2*day)
	Equal(t, "signed", download(ann, scan).OK().Body)
}

func TestEveryWayOfSavingKeepsItsFiles(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{})
	var files []filewire.Attachment
	next := func() Values {
		files = append(files, forField(ws.Client, "scan", "a.txt", "a"))
		return Values{"annexes": rows(files[len(files)-1].ID)}
	}
	const path = "entity/contract/instances/"
	ws.Composite(CreateStep("contract", next()), CreateStep("contract", Values{"scan": files[0].ID})).OK()
	ws.Post(path+"bulk-create", Values{"Items": []Values{{"Values": next()}, {"Values": next()}}}).OK()
	ws.Post(path+"import-history", Values{"Items": []Values{{"Versions": []Values{{"At": "2020-01-01T00:00:00Z", "Values": next()}}}}}).OK()
	source, target := ws.Create("contract", next()), ws.Create("contract", Values{})
	ws.Post(path+"merge", Values{
		"Target": Values{"Id": target.ID, "RowVersion": target.RowVersion, "Values": next()}, "Sources": []Values{{"Id": source.ID, "RowVersion": source.RowVersion}}, "Reason": "Twins",
	}).OK()
	refused := forField(ws.Client, "scan", "a.txt", "a")
	ws.Composite(CreateStep("contract", Values{"scan": refused.ID}), CreateStep("contract", Values{"scan": uuid.New()})).Fails(422, unavailable+"@Steps[1].Values.scan")

	ws.sweepAfter(2*day, 31*day, 2*day)
	for _, file := range files {
		download(ws.Client, file).OK()
	}
	download(ws.Client, refused).Fails(404, noFile)
}

func TestMarkdownImages(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann, bob := ws.User("ann"), ws.User("bob")
	tryUpload(ann, "OwnerContext=contract&Field=notes", "a.png", "no picture").Fails(422, "filesystem.image.invalid")
	ann.TryCreate("contract", Values{"notes": showing(forField(ann, "scan", "a.txt", "a"))}).Fails(422, "filesystem.image.invalid@notes")
	images := make([]filewire.Attachment, attachments.MaxImages+1)
	for i := range images {
		images[i] = forField(ann, "notes", "dot.png", picture(t, 1, 1))
	}
	ann.TryCreate("contract", Values{"notes": showing(images...)}).Fails(422, "filesystem.image.invalid@notes")
	lease := ann.Create("contract", Values{"notes": showing(images[1:]...)})
	bob.TryCreate("contract", Values{"notes": showing(images[1])}).Fails(422, unavailable+"@notes") // A token grants nothing.

	lease = ann.Update(lease, Values{"notes": showing(images...), "shared": true})
	download(bob, images[0]).OK()
	lease = ann.Update(lease, Values{"notes": strings.Replace(showing(images[1]), images[1].ID.String(), strings.ToUpper(images[1].ID.String()), 1)})
	download(bob, images[0]).Fails(404, noFile)
	download(bob, images[1]).OK()

	heavy := forField(ann, "notes", "heavy.png", picture(t, 1, 1))
	ws.DB.Run(`UPDATE purlin.attachments SET inspection = (inspection::jsonb || jsonb_build_object('Size', $2::integer))::json WHERE id = $1`, heavy.ID, attachments.MaxImageBytes)
	ann.TryUpdate(lease, Values{"notes": showing(heavy, forField(ann, "notes", "dot.png", picture(t, 1, 1)))}).Fails(422, "filesystem.image.invalid@notes")
	ann.Update(lease, Values{"notes": showing(heavy)})
}
