package main

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

var fileSize = flag.Int64("file-size", 2048, "MiB of the file that is uploaded and downloaded")

const (
	copyBuffer = 1 << 20
	memoryPoll = 100 * time.Millisecond
)

// fileTrips sends one file to a host, and fetches it back.
type fileTrips struct {
	purlin
	source, sha256 string
	size           int64
	// record is the id of the file's owner, and latest that of its last upload.
	record, latest string
}

type storedFile struct{ ID, Sha256 string }

// measureFiles times a large file on its ways to and from a host, beside a copy that hashes it. Each round has a new host.
func measureFiles(r *report, parent string) error {
	f := &fileTrips{source: filepath.Join(parent, "large.bin"), size: *fileSize << 20}
	defer f.stop()
	_, err := copyAndHash(f.source, io.LimitReader(rand.Reader, f.size))
	if err != nil {
		return err
	}
	copied, dir := f.source+".copy", filepath.Join(parent, "files")
	ways := []struct {
		title   string
		travel  func(*os.File) error
		seconds []float64
		added   float64
	}{
		{title: "Copy and hash, flushed to disk", travel: func(file *os.File) (err error) { f.sha256, err = copyAndHash(copied, file); return err }},
		{title: "Upload as the body", travel: f.sendBody}, {title: "Upload in a form", travel: f.sendForm},
		{title: "Resumable upload", travel: f.sendParts}, {title: "Download, hashed by the client", travel: f.fetch},
	}
	for range *rounds {
		if err := f.begin(dir); err != nil {
			return err
		}
		for i := range ways {
			way := &ways[i]
			seconds, added, err := f.watch(way.travel)
			if err != nil {
				return fmt.Errorf("%s: %w", way.title, err)
			}
			way.seconds, way.added = append(way.seconds, seconds), max(way.added, added)
			log.Printf("%s: %.2f s, %.0f MB more memory", way.title, seconds, added)
		}
		f.stop()
		if err := errors.Join(os.RemoveAll(dir), os.Remove(copied)); err != nil {
			return err
		}
	}
	r.notef("\n| A file of %d MiB | MB/s | Ratio to the copy | Most memory added to the host (MB) |\n|---|--:|--:|--:|", *fileSize)
	for _, way := range ways {
		r.notef("| %s | %.0f | %.2f | %.0f |", way.title, float64(f.size)/1e6/middle(way.seconds), middle(ways[0].seconds)/middle(way.seconds), way.added)
	}
	return os.Remove(f.source)
}

func copyAndHash(name string, source io.Reader) (string, error) {
	target, err := os.Create(name)
	if err != nil {
		return "", err
	}
	sum, err := hashOf(io.TeeReader(source, target))
	return sum, errors.Join(err, target.Sync(), target.Close())
}

func hashOf(source io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.CopyBuffer(hash, source, make([]byte, copyBuffer))
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (f *fileTrips) begin(dir string) (err error) {
	if err = f.serve(dir); err == nil {
		err = f.apply(map[string]string{"entities/note.yaml": "{Key: note, Fields: [{Key: text, Type: String}]}"})
	}
	if err == nil {
		f.record, err = f.create(user{token: f.owner}, "note", object{})
	}
	time.Sleep(idleTime) // The host gives back what the sign-in took, which would hide as much.
	return err
}

// watch times one way, and says how far the host's memory rose above what it was before.
func (f *fileTrips) watch(travel func(*os.File) error) (seconds, added float64, _ error) {
	file, err := os.Open(f.source)
	if err != nil {
		return 0, 0, err
	}
	defer func() { _ = file.Close() }()
	before, began, done := f.megabytes(), time.Now(), make(chan error)
	go func() {
		err := travel(file)
		seconds = time.Since(began).Seconds()
		done <- err
	}()
	for {
		select {
		case err := <-done:
			return seconds, max(added, f.megabytes()-before), err
		case <-time.After(memoryPoll):
			added = max(added, f.megabytes()-before)
		}
	}
}

// stream makes a request whose body or answer is too large to hold.
func (f *fileTrips) stream(method, path, contentType string, body io.Reader, size int64, read func(io.Reader) error) error {
	request, err := http.NewRequest(method, f.url+"/api/workspace/"+path, body)
	if err != nil {
		return err
	}
	request.ContentLength, request.Header = size, http.Header{"Authorization": {"Bearer " + f.owner}, "Content-Type": {contentType}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		answer, _ := io.ReadAll(response.Body)
		return refused{response.StatusCode, string(answer)}
	}
	return read(response.Body)
}

func (f *fileTrips) check(stored storedFile) error {
	if f.latest = stored.ID; stored.Sha256 != f.sha256 {
		return errors.New("the file has changed on its way")
	}
	return nil
}

func (f *fileTrips) send(contentType string, body io.Reader, size int64) error {
	return f.stream(http.MethodPost, "attachments?Name=large.bin&OwnerContext=note&OwnerId="+f.record, contentType, body, size, func(answer io.Reader) error {
		var stored struct{ Data storedFile }
		err := json.NewDecoder(answer).Decode(&stored)
		return cmp.Or(err, f.check(stored.Data))
	})
}

func (f *fileTrips) sendBody(file *os.File) error {
	return f.send("application/octet-stream", file, f.size)
}

func (f *fileTrips) sendForm(file *os.File) error {
	boundary := rand.Text()
	head, tail := "--"+boundary+"\r\nContent-Disposition: form-data; name=\"File\"\r\n\r\n", "\r\n--"+boundary+"--\r\n"
	return f.send("multipart/form-data; boundary="+boundary, io.MultiReader(strings.NewReader(head), file, strings.NewReader(tail)), f.size+int64(len(head+tail)))
}

// sendParts sends four at a time, as the SDK does.
func (f *fileTrips) sendParts(file *os.File) error {
	var upload struct {
		ID       string
		PartSize int64
		Missing  []int64
	}
	if err := f.post("uploads", f.owner, object{"Key": "large", "Size": f.size, "Name": "large.bin", "OwnerContext": "note", "OwnerId": f.record}, &upload); err != nil {
		return err
	}
	var all sync.WaitGroup
	turns, failures := make(chan struct{}, 4), make([]error, len(upload.Missing))
	for _, number := range upload.Missing {
		turns <- struct{}{}
		all.Go(func() {
			defer func() { <-turns }()
			part := io.NewSectionReader(file, number*upload.PartSize, min(upload.PartSize, f.size-number*upload.PartSize))
			failures[number] = f.stream(http.MethodPut, fmt.Sprint("uploads/", upload.ID, "/parts/", number), "", part, part.Size(), func(answer io.Reader) error {
				_, err := io.Copy(io.Discard, answer)
				return err
			})
		})
	}
	all.Wait()
	var stored storedFile
	err := cmp.Or(cmp.Or(failures...), f.post("uploads/"+upload.ID+"/complete", f.owner, object{}, &stored))
	return cmp.Or(err, f.check(stored))
}

func (f *fileTrips) fetch(*os.File) error {
	return f.stream(http.MethodGet, "attachments/"+f.latest+"/download", "", nil, 0, func(answer io.Reader) error {
		sum, err := hashOf(answer)
		return cmp.Or(err, f.check(storedFile{f.latest, sum}))
	})
}
