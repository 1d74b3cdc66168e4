package host_test

import (
	"net/http"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

func named(r Record) Values { return Values{"Kind": "EntityInstance", "Context": r.Entity, "Id": r.ID} }

func deals(ids ...uuid.UUID) Values {
	return Values{"OwnerKind": "EntityInstance", "OwnerContext": "deal", "OwnerIds": ids}
}

func comment(ws *Workspace, on Record, body Values) string {
	body["Owner"] = named(on)
	return Data[commentwire.Comment](ws.Post("comments", body)).ID
}

func commentSamples(_ *testing.T, ws *Workspace) []request {
	deal, other := ws.Create("deal", Values{"closed": true}), ws.Create("deal", Values{"closed": true})
	one := "comments/" + comment(ws, deal, Values{"Text": "One"})
	at := func(more Values) Values { more["RowVersion"] = current{ws, one}; return more }
	return []request{
		{"comments.create", "", Values{"Owner": named(deal), "Text": "Two"}},
		{"comments.list", "comments" + ownerQuery(deal), nil},
		{"comments.count", "", deals(deal.ID)},
		{"comments.get", one, nil},
		{"comments.update", one, at(Values{"Text": "Three"})},
		{"comments.reassign", one + "/reassign", at(Values{"Source": named(deal), "Target": named(other)})},
		{"comments.delete", one, at(Values{})},
		{"comments.upsert", "comments/old-1", Values{"Owner": named(deal), "Text": "Four"}},
		{"comments.reconcile", "", Values{"PrimaryId": "old-2", "FallbackId": "old-2-a", "Owner": named(deal), "Text": "Five"}},
		{"activity.list", "activity" + ownerQuery(deal), nil},
		{"tags.add", "", Values{"Owner": named(deal), "Names": []string{"red"}}},
		{"tags.replace", "", Values{"Owner": named(deal), "Names": []string{"blue"}}},
		{"tags.list", "tags" + ownerQuery(deal), nil},
		{"tags.query", "", deals(deal.ID)},
		{"tags.suggest", "tags/suggestions?OwnerKind=EntityInstance&OwnerContext=deal", nil},
	}
}

// commentProbes hides comments and tags on a hidden record, and a note behind a role. A comment that all may see points to them.
func commentProbes(ws *Workspace, deal, hidden, backer Record) (all []request) {
	onHidden, note := comment(ws, hidden, Values{"Text": "mkrecord"}), comment(ws, deal, Values{"Text": "mknote", "Roles": []string{"finance"}})
	ws.Do(http.MethodPatch, "comments/"+comment(ws, deal, Values{"Text": "mkearlier"}), Values{"RowVersion": "1", "Roles": []string{"finance"}}).OK()
	ws.Post("tags", Values{"Owner": named(hidden), "Names": []string{"mkrecord"}}).OK()
	for _, id := range []string{onHidden, note} {
		answer := comment(ws, deal, Values{"Text": "Quite so", "QuotedId": id, "Relations": []Values{{"CommentId": id, "Label": "mkplain"}, {"Resource": named(backer)}}})
		all = append(all,
			request{"comments.get", "comments/" + id, nil},
			request{"comments.get", "comments/" + answer, nil},
			request{"comments.update", "comments/" + id, Values{"RowVersion": current{ws, "comments/" + id}}},
			request{"comments.create", "comments", Values{"Owner": named(deal), "Text": "Indeed", "QuotedId": id}})
	}
	for _, r := range []Record{deal, hidden} {
		all = append(all,
			request{"comments.list", "comments" + ownerQuery(r) + "&WithDeleted=true", nil},
			request{"activity.list", "activity" + ownerQuery(r), nil},
			request{"tags.list", "tags" + ownerQuery(r), nil},
			request{"tags.add", "tags", Values{"Owner": named(r), "Names": []string{"red"}}})
	}
	return append(all,
		request{"tags.query", "tags/query", deals(deal.ID, hidden.ID)},
		request{"tags.suggest", "tags/suggestions?OwnerKind=EntityInstance&OwnerContext=deal", nil})
}
