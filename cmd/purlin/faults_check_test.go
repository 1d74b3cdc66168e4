//go:build soak

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// checker compares what callers were told with what a host now shows. It uses only REST, and none of the host's code.
type checker struct {
	*Client
	faults []string
}

func (c *checker) expect(holds bool, format string, args ...any) {
	if !holds {
		c.faults = append(c.faults, fmt.Sprintf(format, args...))
	}
}

// all gives the items of every page. A nil body makes it a GET, whose path must end in its query string.
func (c *checker) all(path string, body Values) (items []Values) {
	for cursor := ""; ; {
		var page Values
		if body == nil {
			page = fields(c.Get(path + "&Limit=500&Cursor=" + cursor))
		} else {
			body["Limit"], body["Cursor"] = 500, cursor
			page = fields(c.Do(http.MethodPost, path, body))
		}
		for _, item := range page["Items"].([]any) {
			items = append(items, item.(Values))
		}
		if cursor, _ = page["NextCursor"].(string); cursor == "" {
			return items
		}
	}
}

// records gives each one's values, with its Id among them.
func (c *checker) records(entity, filter string) (all []Values) {
	for _, record := range c.all("entity/"+entity+"/instances/query", Values{"Filter": filter}) {
		values := record["Values"].(Values)
		values["Id"], all = record["Id"], append(all, values)
	}
	return all
}

func number(v any) (n int) {
	_, _ = fmt.Sscan(fmt.Sprint(v), &n)
	return n
}

// check takes the effects that were acknowledged, the events that were followed, and the records whose webhook has come.
func check(client *Client, told []string, followed []eventwire.Event, hooked map[string]bool) []string {
	c, found := &checker{Client: client}, map[string]int{}
	note := func(kind, member string, items []Values) []Values {
		for _, item := range items {
			found[strings.TrimSpace(fmt.Sprint(kind, " ", item[member]))]++
		}
		return items
	}
	transfers, bookings, notes := note("transfer", "token", c.records("transfer", "")), note("booking", "token", c.records("booking", "")), note("", "text", c.records("note", ""))
	note("tagged", "text", c.records("note", "'seen' in record.Tags"))
	note("task", "Subject", c.all("tasks/query", Values{}))
	for _, item := range c.all("boards/flow/items/query", Values{}) {
		found[fmt.Sprint(item["Status"], " ", item["Subject"])]++
	}
	for _, stream := range c.all("admin/actors?Type=ledger", nil) {
		for i, event := range c.all(fmt.Sprint("admin/actors/ledger/", stream["Id"], "/events?"), nil) {
			found[fmt.Sprint("entry ", event["Data"].(Values)["Token"])]++
			c.expect(number(event["Version"]) == i+1, "gap: the ledger %s has version %v at place %d", stream["Id"], event["Version"], i+1)
		}
	}
	accounts := c.records("account", "")
	for _, account := range accounts {
		owner := fmt.Sprint("?OwnerContext=account&OwnerId=", account["Id"])
		note("comment", "Text", c.all("comments"+owner, nil))
		for _, file := range c.all("attachments"+owner, nil) {
			found["file "+c.Get(fmt.Sprint("attachments/", file["Id"], "/download")).Body]++
		}
		c.checkAccount(account, transfers)
	}
	created := c.checkFeed(followed, found)
	for _, record := range slices.Concat(transfers, bookings, notes, accounts) {
		c.expect(created[fmt.Sprint(record["Id"])] == 1, "missed event: the feed has %d creates of %v", created[fmt.Sprint(record["Id"])], record)
	}
	for _, transfer := range transfers {
		c.expect(hooked[fmt.Sprint(transfer["Id"])], "missed event: no webhook came for %v", transfer)
	}
	slots := map[any]bool{}
	for _, booking := range bookings {
		c.expect(!slots[booking["slot"]], "broken rule: the slot of %v is booked twice", booking)
		slots[booking["slot"]] = true
	}
	for _, effect := range told {
		c.expect(found[effect] == 1, "not once: %q was acknowledged, and is there %d times", effect, found[effect])
		delete(found, effect)
	}
	for _, effect := range slices.Sorted(maps.Keys(found)) {
		c.expect(false, "never acknowledged: %q is there", effect)
	}
	return c.faults
}

func (c *checker) checkAccount(account Values, transfers []Values) {
	balance := openingBalance
	for _, transfer := range transfers {
		if transfer["from"] == account["Id"] {
			balance -= number(transfer["amount"])
		} else if transfer["to"] == account["Id"] {
			balance += number(transfer["amount"])
		}
	}
	c.expect(balance == number(account["balance"]), "half an operation: the transfers leave %d in %v", balance, account)
	var replayed any
	history := c.all(fmt.Sprint("entity/account/instances/", account["Id"], "/changes?"), nil)
	slices.Reverse(history)
	for i, change := range history {
		step := change["Changes"].(Values)["balance"].(Values)
		c.expect(step["Old"] == replayed && number(change["RowVersion"]) == i+1, "history: %v does not follow from %v", change, replayed)
		c.expect(number(step["New"]) >= 0, "broken rule: %v overdraws", change)
		replayed = step["New"]
	}
	c.expect(replayed == account["balance"], "history: it replays to %v, and not to %v", replayed, account)
}

// checkFeed counts the creates of each record. What was followed through the faults must be the feed as it is now.
func (c *checker) checkFeed(followed []eventwire.Event, found map[string]int) map[string]int {
	created, now := map[string]int{}, c.Feed("0", "").Items
	c.expect(slices.EqualFunc(followed, now, func(a, b eventwire.Event) bool { return a.Cursor == b.Cursor && a.Type == b.Type && a.At.Equal(b.At) }),
		"missed event: %d were followed, and they are not the feed's %d", len(followed), len(now))
	for _, event := range followed {
		var token string
		if event.Type == "record.Create" {
			created[event.Resource.ID.String()]++
		} else if event.Type == "paid" && json.Unmarshal(event.Data, &token) == nil {
			found["event "+token]++
		}
	}
	return created
}
