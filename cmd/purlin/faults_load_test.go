//go:build soak

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

const (
	tokenPrefix    = "tok-"
	openingBalance = 100
	// patience is how long a request is sent again before the test gives up on the hosts.
	patience = 90 * time.Second
)

// ledger is what the callers were told. Each effect is a text with a token of its own in it.
type ledger struct {
	mu                             sync.Mutex
	effects                        []string
	acknowledged, refused, retried int
}

// caller makes one request after another, each until it has an answer that stands.
type caller struct {
	*site
	*rand.Rand
	name string
	sent int
}

func stands(a *Answer) bool {
	return a.Status != 0 && a.Status < http.StatusTooManyRequests && !slices.Contains(a.Problems(), "security.idempotency.inProgress")
}

func (c *caller) do(method, path string, body any) *Answer {
	c.sent++
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		a := c.at(c.IntN(len(c.hosts))).Key(fmt.Sprint(c.name, c.sent)).Do(method, path, body)
		if slices.Contains(a.Problems(), "server.internal") {
			c.t.Errorf("%s %s: %s", method, path, a.Body)
		}
		if stands(a) || time.Since(began) > patience {
			return a
		}
		c.told.mu.Lock()
		c.told.retried++
		c.told.mu.Unlock()
	}
}

// write notes the effects if it is acknowledged. Only the load's own conflicts may refuse it.
func (c *caller) write(path string, body any, effects ...string) *Answer {
	a := c.do(http.MethodPost, path, body)
	c.told.mu.Lock()
	defer c.told.mu.Unlock()
	if a.Success {
		c.told.effects, c.told.acknowledged = append(c.told.effects, effects...), c.told.acknowledged+1
	} else if c.told.refused++; len(a.Errors) == 0 || !slices.Contains([]string{"security.concurrency.staleRowVersion", "field.outOfRange", "booking.taken"}, a.Errors[0].Code) {
		c.t.Errorf("POST %s: %d %s", path, a.Status, a.Body)
	}
	return a
}

func (c *caller) act() {
	token := fmt.Sprint(tokenPrefix, c.name, c.sent)
	first := c.IntN(len(c.accounts))
	from, to, amount := c.accounts[first], c.accounts[(first+1+c.IntN(len(c.accounts)-1))%len(c.accounts)], 1+c.IntN(60)
	owner := eventwire.Resource{Kind: eventwire.EntityInstance, Context: "account", ID: from.ID}
	switch c.IntN(10) {
	case 0:
		steps := []Values{CreateStep("transfer", Values{"token": token, "from": from.ID, "to": to.ID, "amount": amount})}
		for i, account := range []Record{from, to} {
			account.Record = Data[Record](c.do(http.MethodGet, account.Path(), nil)).Record
			steps = append(steps, UpdateStep(account, Values{"balance": must(strconv.Atoi(account.Text("balance"))) + (2*i-1)*amount}))
		}
		for i := range steps {
			steps[i]["StepId"] = fmt.Sprint("s", i)
		}
		c.write("composite-mutations", Values{"Steps": steps}, "transfer "+token, "trigger "+token)
	case 1:
		c.write("commands/pay", Values{"Token": token, "From": from.ID, "To": to.ID, "Amount": amount}, "transfer "+token, "trigger "+token, "job "+token, "event "+token)
	case 2: // The callers go for the same few slots.
		c.write("entity/booking/instances", Values{"Values": Values{"token": token, "slot": time.Now().UnixMilli()/500*2 + c.Int64N(2)}}, "booking "+token)
	case 3:
		c.write(fmt.Sprint("actors/ledger/", c.IntN(2), "/enter"), Values{"Token": token}, "entry "+token)
	case 4:
		effects := []string{"did first " + token, "did second " + token, "undid second " + token, "undid first " + token}[:2+2*c.IntN(2)]
		c.write("actors/errand/"+token+"/start", Values{"Fails": len(effects) > 2}, effects...)
	case 5:
		if added := c.write("boards/flow/items", Values{"Subject": token}); added.Success {
			item := fields(added)
			c.write(fmt.Sprint("boards/flow/items/", item["Id"], "/move"), Values{"RowVersion": item["RowVersion"], "ToStatus": "doing"}, "doing "+token)
		}
	case 6:
		c.write("tasks", Values{"Definition": "chore", "Queue": "desk", "Subject": token}, "task "+token)
	case 7:
		c.write("comments", Values{"Owner": owner, "Text": token}, "comment "+token)
	case 8:
		c.write(fmt.Sprintf("attachments?OwnerContext=account&OwnerId=%s&Name=a.txt", from.ID), token, "file "+token)
	case 9:
		if c.IntN(2) == 0 {
			c.write("entity/note/import", fmt.Sprintf("text\nrow 1 %s\nrow 2 %[1]s\n", token), "row 1 "+token, "row 2 "+token)
		} else if added := c.write("entity/note/instances", Values{"Values": Values{"text": "note " + token}}, "note "+token); added.Success {
			c.write("tags", Values{"Owner": Values{"Context": "note", "Id": fields(added)["Id"]}, "Names": []string{"seen"}}, "tagged note "+token)
		}
	}
}

// follow reads the feed on from a cursor while the faults go on, as a mirror would.
func (c *caller) follow(after string) eventwire.Feed {
	return Data[eventwire.Feed](c.do(http.MethodGet, "events?Limit=1000&After="+after, nil))
}

func fields(a *Answer) Values { return Data[Values](a) }
