package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

const (
	fewRecords = 10_000
	vocabulary = 50_000
	// rareWords are each in rareCopies records, however many records there are.
	rareWords, rareCopies = 100, 5
	pageSize              = 50
	// A read is repeated until it has run this often, or for this long.
	readRepeats, readTime = 200, 2 * time.Second
)

// collection is a definition of tickets with search targets, and its records.
type collection struct {
	key  string
	size int
	ids  []string
	// deep is a cursor into the last twentieth of the open tickets.
	deep string
}

// word returns the word of a rank, the commonest being 0.
func word(rank int) (text string) {
	for n := rank*7919%vocabulary + 1000; n > 0; n /= 70 {
		text += string("bdfgklmnprstvz"[n%70/5]) + string("aeiou"[n%5])
	}
	return text
}

func rareWord(i int) string { return fmt.Sprintf("quagga%dx", i%rareWords) }

// text writes a description of a dozen words, as frequent as those of a language, and the words that the searches look for.
func (c *collection) text(i int) string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(1, uint64(i))), 1.1, 1, vocabulary-1)
	words := []string{[]string{"heads", "tails"}[i%2], []string{"early", "late"}[2*i/c.size]}
	for range 12 {
		words = append(words, word(int(ranks.Uint64())))
	}
	if gap := c.size / (rareWords * rareCopies); i%gap == 0 {
		words = append(words, rareWord(i/gap))
	}
	return strings.Join(words, " ")
}

// anyPage stands for a number of records that depends on the random words.
const anyPage = -1

// reads lists the queries, with the number of records that each must return.
var reads = []struct {
	title string
	found int
	query func(c *collection, i int) object
}{
	{"First page", pageSize, func(*collection, int) object { return openTickets("") }},
	{"Deep page", pageSize, func(c *collection, _ int) object { return openTickets(c.deep) }},
	{"Search: a rare word", rareCopies, func(_ *collection, i int) object { return object{"Search": rareWord(i)} }},
	{"Search: a rare word and a common one", rareCopies, func(_ *collection, i int) object { return object{"Search": "ticket " + rareWord(i)} }},
	{"Search: a word that no record has", 0, searching("xylophone")},
	{"Search: a word in every record", pageSize, searching("ticket")},
	{"Search: one letter", pageSize, searching("b")},
	{"Search: a word of middling frequency", anyPage, func(_ *collection, i int) object { return object{"Search": word(200 + i)} }},
	{"Search: three common words", anyPage, searching(word(10) + " " + word(11) + " " + word(12))},
	{"Search: a customer's name", anyPage, searching("customer 777")},
	{"Search: a word in the later half only", pageSize, searching("late")},
	{"Search: two common words that never meet", 0, searching("heads tails")},
	{"Search: three words, each in half the records or all", pageSize, searching("late ticket customer")},
	{"Search: the ten commonest words", anyPage, func(*collection, int) object {
		var text string
		for rank := range 10 {
			text += " " + word(rank)
		}
		return object{"Search": text}
	}},
}

func searching(text string) func(*collection, int) object {
	return func(*collection, int) object { return object{"Search": text} }
}

func openTickets(cursor string) object {
	return object{"Filter": "record.status == 'open'", "Sort": []string{"due"}, "Cursor": cursor}
}

type page struct {
	NextCursor string
	Items      []struct{ ID string }
}

// timeInTurns repeats some reads one after another, and returns the median milliseconds of each.
func timeInTurns(reads int, read func(which, repeat int) error) (medians []float64, _ error) {
	times := make([][]float64, reads)
	for i, start := 0, time.Now(); i < readRepeats && (i < repeats || time.Since(start) < readTime); i++ {
		for which := range times {
			began := time.Now()
			if err := read(which, i); err != nil {
				return nil, err
			}
			times[which] = append(times[which], time.Since(began).Seconds()*1000)
		}
	}
	for _, all := range times {
		medians = append(medians, middle(all))
	}
	return medians, nil
}

// measureScale times the same reads, one at a time, on few records and on many.
func measureScale(r *report, parent string) error {
	var host purlin
	defer host.stop()
	s, err := newSession(&host, parent, 0)
	if err != nil {
		return err
	}
	collections := []*collection{{key: "few", size: fewRecords}, {key: "many", size: *recordCount}}
	if err := fill(&host, s, collections); err != nil {
		return err
	}
	r.notef("\n| Read | %d records (ms) | %d records (ms) | Ratio |\n|---|--:|--:|--:|", fewRecords, *recordCount)
	compare := func(title string, read func(c *collection, i int) error) error {
		times, err := timeInTurns(len(collections), func(j, i int) error { return read(collections[j], i) })
		if err != nil {
			return fmt.Errorf("%s: %w", title, err)
		}
		few, many := times[0], times[1]
		log.Printf("%s: %.2f ms, %.2f ms", title, few, many)
		r.notef("| %s | %.2f | %.2f | %.1f× |", title, few, many, many/few)
		return nil
	}
	token := s.users[0].token
	err = compare("Get by id", func(c *collection, _ int) error {
		return host.call(http.MethodGet, "/api/workspace/entity/"+c.key+"/instances/"+c.ids[rand.N(c.size)], token, nil, nil)
	})
	for _, read := range reads {
		if err != nil {
			break
		}
		err = compare(read.title, func(c *collection, i int) error {
			var answer page
			query := read.query(c, i)
			query["Limit"] = pageSize
			err := host.post("entity/"+c.key+"/instances/query", token, query, &answer)
			if err == nil && read.found != anyPage && len(answer.Items) != read.found {
				err = fmt.Errorf("%d records came, and not %d", len(answer.Items), read.found)
			}
			return err
		})
	}
	return err
}

// fill defines the collections and creates their records.
func fill(host *purlin, s *session, collections []*collection) error {
	files, err := benchFiles(false)
	if err != nil {
		return err
	}
	for _, c := range collections {
		files["entities/"+c.key+".yaml"] = strings.Replace(files["entities/ticket.yaml"], "Key: ticket", "Key: "+c.key+"\nSearch: [title, description, customer.name]", 1)
	}
	if err := host.apply(files); err != nil {
		return err
	}
	for _, c := range collections {
		log.Printf("making %d records", c.size)
		for first := 0; first < c.size; first += batchSize {
			ids, err := host.bulkCreate(s.users[0], c.key, batchOf(first, func(i int) object {
				values := s.ticket(fmt.Sprint("Ticket ", i), i)
				values["description"] = c.text(i)
				return values
			}))
			if c.ids = append(c.ids, ids...); err != nil {
				return err
			}
		}
		var late page
		query := object{"Filter": "record.status == 'open' and record.due > params.from", "Params": object{"from": "2027-12-14T00:00:00Z"}, "Sort": []string{"due"}, "Limit": 1}
		if err := host.post("entity/"+c.key+"/instances/query", s.users[0].token, query, &late); err != nil {
			return err
		}
		c.deep = late.NextCursor
	}
	_, err = runClient(s.dir, "psql", "-X", "-c", "VACUUM ANALYZE") // As autovacuum would, but not during the measurements.
	return err
}
