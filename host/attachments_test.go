package host_test

import (
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func picture(t *testing.T) string {
	var encoded strings.Builder
	Equal(t, nil, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 1, 1))))
	return encoded.String()
}

func ownerQuery(r Record) string {
	return "?OwnerKind=EntityInstance&OwnerContext=" + r.Entity + "&OwnerId=" + r.ID.String()
}

func attach(ws *Workspace, query, content string) string {
	return "attachments/" + Data[filewire.Attachment](ws.Post("attachments"+query, content)).ID.String()
}

func attachmentSamples(t *testing.T, ws *Workspace) []request {
	const rule = "admin/file-types/models"
	deal, other := ws.Create("deal", Values{"closed": true}), ws.Create("deal", Values{"closed": true})
	file := attach(ws, ownerQuery(deal)+"&Name=dot.png", picture(t))
	ws.Do(http.MethodPut, rule, Values{"Extensions": []string{"obj"}}).OK()
	start := func(key string) Values {
		return Values{"Key": key, "Size": 2, "Name": "two.txt", "OwnerContext": "deal", "OwnerId": deal.ID}
	}
	upload := func(key string) string {
		return "uploads/" + Data[filewire.Upload](ws.Post("uploads", start(key))).ID.String()
	}
	sent := upload("sent")
	at := func(more Values) Values { more["RowVersion"] = current{ws, file}; return more }
	return []request{
		{"attachments.upload", "attachments" + ownerQuery(deal) + "&Name=note.txt", "A note"},
		{"attachments.list", "attachments" + ownerQuery(deal), nil},
		{"attachments.get", file, nil},
		{"attachments.download", file + "/download", nil},
		{"attachments.thumbnail", file + "/thumbnail", nil},
		{"attachments.update", file, at(Values{"Name": "spot.png"})},
		{"attachments.delete", file, at(Values{})},
		{"attachments.restore", file + "/restore", at(Values{})},
		{"attachments.reassign", file + "/reassign", at(Values{"Source": named(deal), "Target": named(other)})},
		{"attachments.verify", "admin/" + file + "/verify", nil},
		{name: "attachments.damaged"},
		{"attachments.purge", "admin/" + attach(ws, "?OwnerContext=deal&Field=veilscan&Name=spare.txt", "Spare"), nil},
		{name: "uploads.capabilities"},
		{name: "uploads.list"},
		{"uploads.start", "", start("fresh")},
		{"uploads.get", sent, nil},
		{"uploads.putPart", sent + "/parts/0", "ab"},
		{"uploads.complete", sent + "/complete", Values{}},
		{"uploads.abort", upload("spare"), nil},
		{name: "file-types.list"},
		{"file-types.get", rule, nil},
		{"file-types.put", rule, Values{}},
		{"file-types.delete", rule, nil},
	}
}

// attachmentProbes hides files on a hidden record, in a hidden field, and behind a role.
func attachmentProbes(ws *Workspace, deal, hidden Record) (all []request) {
	inField := Data[filewire.Attachment](ws.Post("attachments?OwnerContext=deal&Field=veilscan&Name=mkplain.txt", "mkplain"))
	ws.Update(ws.Read(deal), Values{"veilscan": inField.ID})
	for _, file := range []string{
		attach(ws, ownerQuery(hidden)+"&Name=mkrecord.txt", "mkrecord"), attach(ws, ownerQuery(deal)+"&Name=mknote.txt&Roles=finance", "mknote"), "attachments/" + inField.ID.String(),
	} {
		all = append(all, request{"attachments.get", file, nil}, request{"attachments.download", file + "/download", nil})
	}
	return append(all,
		request{"attachments.list", "attachments" + ownerQuery(deal), nil},
		request{"attachments.list", "attachments" + ownerQuery(deal) + "&InFields=true", nil},
		request{"attachments.list", "attachments" + ownerQuery(hidden), nil})
}
