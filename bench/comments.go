package main

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"path/filepath"
	"time"
)

const (
	// A topic has a comment for every so many of its definition's records.
	recordsPerComment = 10
	// One record in so many has the rare tag.
	rareEvery = 1000
)

// forum is a definition whose records all have tags, and whose first has many comments.
type forum struct {
	key     string
	records int
	// owner names the first record in a query string, and lastPage is the cursor of its last comments.
	owner, lastPage string
}

func tagged(filter, sort string, limit int) func(*forum) (string, object) {
	return func(f *forum) (string, object) {
		return "entity/" + f.key + "/instances/query", object{"Filter": filter, "Sort": []string{sort}, "Limit": limit}
	}
}

// forumReads gives each read's path, and its body unless it is a GET.
var forumReads = []struct {
	title   string
	request func(*forum) (string, object)
}{
	{"Comments: first page", func(f *forum) (string, object) { return "comments?" + f.owner, nil }},
	{"Comments: last page", func(f *forum) (string, object) { return "comments?" + f.owner + "&Cursor=" + f.lastPage, nil }},
	{"Comments: newest first, with their count", func(f *forum) (string, object) { return "comments?NewestFirst=true&Count=true&" + f.owner, nil }},
	{"Activity: first page", func(f *forum) (string, object) { return "activity?" + f.owner, nil }},
	{"Tag on a third of the records", tagged("'third0' in record.Tags", "Number", 50)},
	{"The same, newest first", tagged("'third0' in record.Tags", "-Number", 50)},
	{"The same, by an indexed field", tagged("'third0' in record.Tags", "rank", 50)},
	{"Tag on one record in 1,000", tagged("'rare' in record.Tags", "Number", 10)},
	{"The same, by an indexed field", tagged("'rare' in record.Tags", "rank", 10)},
	{"Two tags", tagged("'third0' in record.Tags && 'seventh0' in record.Tags", "Number", 50)},
	{"Without a tag", tagged("'third0' not in record.Tags", "Number", 50)},
	{"Suggestions of tags", func(f *forum) (string, object) {
		return "tags/suggestions?Prefix=s&OwnerKind=EntityInstance&OwnerContext=" + f.key, nil
	}},
}

// measureComments times reads of comments and tags at one size, and at ten times that.
func measureComments(r *report, parent string) error {
	var host purlin
	defer host.stop()
	dir, files := filepath.Join(parent, "comments"), map[string]string{}
	forums := []*forum{{key: "usual", records: *ticketCount / 10}, {key: "large", records: *ticketCount}}
	for _, f := range forums {
		files["entities/"+f.key+".yaml"] = "{Key: " + f.key + ", Tags: true, Fields: [{Key: rank, Type: Integer}], Indexes: [{Fields: [rank]}], Access: [{Role: everyone, Allow: [View, Comment, Tag]}]}"
	}
	if err := host.serve(dir); err != nil {
		return err
	}
	member, err := host.addUser("member")
	if err = errors.Join(err, host.apply(files)); err != nil {
		return err
	}
	r.notef("")
	for _, f := range forums {
		if err := f.fill(r, &host, member.token); err != nil {
			return err
		}
	}
	if _, err := runClient(dir, "psql", "-X", "-c", "VACUUM ANALYZE"); err != nil {
		return err
	}
	r.notef("\n| Read | %d records, %d comments on one (ms) | Ten times as many (ms) | Ratio |\n|---|--:|--:|--:|", forums[0].records, forums[0].records/recordsPerComment)
	for _, read := range forumReads {
		times, err := timeInTurns(len(forums), func(which, repeat int) error {
			path, body := read.request(forums[which])
			if repeat > 0 { // Decoding the answers would add the same time to both.
				return host.read(path, member.token, body, nil)
			}
			var first struct{ Items []any }
			if err := host.read(path, member.token, body, &struct{ Data any }{&first}); err != nil || len(first.Items) > 0 {
				return err
			}
			return errors.New("it finds nothing")
		})
		if err != nil {
			return fmt.Errorf("%s: %w", read.title, err)
		}
		r.notef("| %s | %.2f | %.2f | %.1f× |", read.title, times[0], times[1], times[1]/times[0])
	}
	return nil
}

func (p *purlin) read(path, token string, body object, result any) error {
	if body == nil {
		return p.call(http.MethodGet, "/api/workspace/"+path, token, nil, result)
	}
	return p.call(http.MethodPost, "/api/workspace/"+path, token, body, result)
}

func (f *forum) fill(r *report, host *purlin, token string) error {
	log.Printf("making %d records with tags", f.records)
	var ids []string
	for first := 0; first < f.records; first += batchSize {
		made, err := host.bulkCreate(user{token: host.owner}, f.key, batchOf(first, func(i int) object { return object{"rank": i * 7919 % f.records} }))
		if err != nil {
			return err
		}
		ids = append(ids, made...)
	}
	owner := func(i int) object { return object{"Kind": "EntityInstance", "Context": f.key, "Id": ids[i]} }
	began := time.Now()
	err := inParallel(len(ids), func(i int) error {
		names := []string{fmt.Sprint("third", i%3), fmt.Sprint("seventh", i%7)}
		if i%rareEvery == rareEvery-1 {
			names = append(names, "rare")
		}
		return host.call(http.MethodPut, "/api/workspace/tags", token, object{"Owner": owner(i), "Names": names}, nil)
	})
	tagging, comments := time.Since(began), f.records/recordsPerComment
	err = errors.Join(err, inParallel(comments, func(int) error {
		return host.post("comments", token, object{"Owner": owner(0), "Text": description}, nil)
	}))
	r.notef("- %d replacements of tags: %.0f a second. %d comments on one record: %.0f a second",
		len(ids), float64(len(ids))/tagging.Seconds(), comments, float64(comments)/(time.Since(began)-tagging).Seconds())

	f.owner = "OwnerKind=EntityInstance&OwnerContext=" + f.key + "&OwnerId=" + ids[0]
	for err == nil {
		var next page
		if err = host.read("comments?"+f.owner+"&Cursor="+f.lastPage, token, nil, &struct{ Data any }{&next}); next.NextCursor == "" {
			break
		}
		f.lastPage = next.NextCursor
	}
	return err
}
