package attachments_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/attachments/storage"
	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// backstage reaches a store past the host, as a failing disk or a careless operator would.
type backstage struct {
	storage.Store
	list func() []string
}

// parts lists what the store holds beside its markers.
func (b backstage) parts() []string {
	return slices.DeleteFunc(b.list(), func(name string) bool { return strings.Contains(name, "store-") })
}

func (b backstage) overwrite(t *testing.T, name, bytes string) {
	Equal(t, nil, b.Delete(t.Context(), name))
	Equal(t, nil, b.Put(t.Context(), name, func(write func([]byte) error) error {
		for block := range slices.Chunk([]byte(bytes), storage.BlockSize) {
			Equal(t, nil, write(block))
		}
		return nil
	}))
}

func inFolder(t *testing.T, dir string) backstage {
	return backstage{storage.Disk{Dir: dir}, func() (all []string) {
		Equal(t, nil, filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				all = append(all, entry.Name())
			}
			return err
		}))
		return all
	}}
}

func inDatabase(t *testing.T, ws *Workspace) backstage {
	return backstage{storage.Database{DB: ws.DB}, func() (all []string) {
		Equal(t, nil, ws.DB.QueryRow(t.Context(), `SELECT ARRAY(SELECT DISTINCT name FROM purlin.file_blocks)`).Scan(&all))
		return all
	}}
}

func inBucket(t *testing.T, b bucket) backstage {
	store := must(storage.NewS3(b.address, t.TempDir()))
	t.Cleanup(store.Close)
	return backstage{store, func() (all []string) {
		for object := range b.ListObjectsIter(t.Context(), bucketName, minio.ListObjectsOptions{Prefix: bucketPrefix + "/"}) {
			Equal(t, nil, object.Err)
			all = append(all, filepath.Base(object.Key))
		}
		return all
	}}
}

func storing(files attachments.Options) func(*host.Options) {
	return func(o *host.Options) { o.Files = files }
}

func TestDisk(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	storeSuite(t, newTimed(t, attachments.Options{Dir: dir}), inFolder(t, dir))
}

func TestDatabase(t *testing.T) {
	t.Parallel()
	ws := newTimed(t, attachments.Options{Store: content.Database})
	storeSuite(t, ws, inDatabase(t, ws.Workspace))
}

func TestS3(t *testing.T) {
	t.Parallel()
	b := startBucket(t)
	ws := newTimed(t, attachments.Options{Store: b.address})
	storeSuite(t, ws, inBucket(t, b))

	lease := ws.Create("contract", Values{})
	file := upload(ws.Client, ownerOf(lease), "kept.txt", "kept")
	for _, wrong := range [][2]string{{bucketSecret, "wrong-secret"}, {bucketPrefix, "elsewhere"}, {"@" + bucketName, "@absent"}, {b.address, content.Database}} {
		other := ws.Another(storing(attachments.Options{Store: strings.Replace(b.address, wrong[0], wrong[1], 1)}))
		refusal := download(other.Client, file).Fails(503, noStorage)
		Equal(t, []bool{false, false}, []bool{strings.Contains(refusal.Body, "127.0.0.1"), strings.Contains(other.Log(), "-secret")})
	}
	Equal(t, "kept", download(ws.Client, file).OK().Body)
}

// storeSuite is what must hold in every store. It leaves the store empty.
func storeSuite(t *testing.T, ws timed, store backstage) {
	lease := ws.Create("contract", Values{})
	other := ws.Another()
	for _, size := range []int{0, 1, storage.BlockSize, storage.BlockSize + 1} {
		file := upload(ws.Client, ownerOf(lease), "some.bin", big[:size])
		Equal(t, []any{int64(size), digest(big[:size]), true}, []any{file.Size, file.SHA256, download(other.Client, file).OK().Body == big[:size]})
	}

	// Parts come in any order, to any host, and the last that was sent under a number counts.
	path := start(ws.Client, lease, "big", len(big))
	putPart(other.Client, path, 1, "wrong").OK()
	putPart(other.Client, path, 1, big[content.PartSize:]).OK()
	ws.Post(path+"/complete", nil).Fails(409, "filesystem.upload.incomplete")
	Equal(t, []int{0}, Data[filewire.Upload](tryStart(ws.Client, lease, "big", len(big))).Missing)
	putPart(ws.Client, path, 0, big[:content.PartSize]).OK()
	file := Data[filewire.Attachment](other.Post(path+"/complete", nil))
	Equal(t, file, Data[filewire.Attachment](ws.Post(path+"/complete", nil)))
	Equal(t, []any{digest(big), true}, []any{file.SHA256, download(ws.Client, file).OK().Body == big})
	for _, r := range [][2]int{{0, 0}, {storage.BlockSize - 1, storage.BlockSize}, {3*storage.BlockSize + 7, 3*storage.BlockSize + 9}, {content.PartSize - 2, len(big) - 1}} {
		got := download(withHeader(ws.Client, "Range", fmt.Sprintf("bytes=%d-%d", r[0], r[1])), file)
		Equal(t, []any{206, fmt.Sprintf("bytes %d-%d/%d", r[0], r[1], len(big)), big[r[0] : r[1]+1]}, []any{got.Status, got.Header.Get("Content-Range"), got.Body})
	}

	damageSuite(t, ws, store, lease)

	// What was abandoned, refused or aborted goes, and what is in use stays.
	ws.sweepAfter(2 * day)
	kept := len(store.parts())
	putPart(ws.Client, start(ws.Client, lease, "abandoned", len(big)), 1, "12345").OK()
	aborted := start(ws.Client, lease, "aborted", 3)
	putPart(ws.Client, aborted, 0, "123").OK()
	ws.Do("DELETE", aborted, nil).OK()
	tryUpload(ws.Client, ownerOf(lease)+"&Sha256="+digest("other"), "refused.txt", "refused").Fails(422, "filesystem.upload.checksumMismatch@Sha256")
	upload(ws.Client, "OwnerContext=contract&Field=scan", "unused.txt", "unused")
	Equal(t, kept+4, len(store.parts()))
	ws.sweepAfter(0)
	Equal(t, kept+2, len(store.parts()))
	ws.sweepAfter(day, day)
	Equal(t, kept, len(store.parts()))

	ws.TryDelete(ws.Archive(lease)).OK()
	download(ws.Client, file).Fails(404, noFile)
	ws.sweepAfter(29*day, day/2)
	Equal(t, kept, len(store.parts()))
	ws.sweepAfter(day, day)
	Equal(t, []int{0, 1, 0}, []int{len(store.parts()), len(store.list()), ws.DB.Int(`SELECT count(*) FROM purlin.file_parts`)})
}

func damageSuite(t *testing.T, ws timed, store backstage, lease Record) {
	good := big[:storage.BlockSize+100]
	before := store.parts()
	file := upload(ws.Client, ownerOf(lease), "frail.bin", good)
	name := slices.DeleteFunc(store.parts(), func(name string) bool { return slices.Contains(before, name) })[0]
	verify := func() filewire.Availability {
		return Data[filewire.Attachment](ws.Post("admin/"+pathOf(file)+"/verify", nil)).State
	}
	for _, damage := range []struct {
		bytes string
		// status is 0 where the answer has begun, and breaks off.
		status int
	}{{"x" + good[1:], 409}, {good[:len(good)-1] + "x", 0}, {good[:storage.BlockSize], 0}, {"", 409}} {
		if store.overwrite(t, name, damage.bytes); damage.bytes == "" {
			Equal(t, nil, store.Delete(t.Context(), name))
		}
		Equal(t, damage.status, download(ws.Client, file).Status)
		ws.Get(pathOf(file)+"/download?Range=bytes=5-6").Fails(409, corrupt)
		damaged := Data[wire.Page[filewire.Attachment]](ws.Get("admin/attachments/damaged")).Items
		Equal(t, []any{1, file.ID, filewire.Damaged}, []any{len(damaged), damaged[0].ID, verify()})
		store.overwrite(t, name, good)
		Equal(t, filewire.Available, verify())
	}
	store.overwrite(t, name, good[:storage.BlockSize])
	ws.Get(pathOf(file)+"/download?Range=bytes=-1").Fails(409, corrupt)
	ws.TryUpdate(lease, Values{"scan": file.ID}).Fails(422, unavailable+"@scan")
	upload(ws.Client, ownerOf(lease)+"&Upsert=true&Id="+file.ID.String(), "frail.bin", good)
	Equal(t, true, download(ws.Client, file).OK().Body == good)
}

func TestHostsOnSeparateDisksLoseNothing(t *testing.T) {
	t.Parallel()
	dir, copied := t.TempDir(), t.TempDir()
	ws := newTimed(t, attachments.Options{Dir: dir})
	lease := ws.Create("contract", Values{})
	upload(ws.Client, ownerOf(lease), "first.txt", "first")
	Equal(t, nil, os.CopyFS(copied, os.DirFS(dir)))
	file := upload(ws.Client, ownerOf(lease), "second.txt", "second")
	ws.sweepAfter(0)

	for _, own := range []string{t.TempDir(), copied} {
		other := ws.Another(storing(attachments.Options{Dir: own}))
		download(other.Client, file).Fails(503, noStorage)
		tryUpload(other.Client, ownerOf(lease), "lost.txt", "lost").Fails(503, noStorage)
		Equal(t, []bool{true, true}, []bool{strings.Contains(other.Log(), "Give every host the same storage"), other.Host.Sweep(t.Context()) != nil})
	}

	sharing := ws.Another()
	Equal(t, map[int]int{200: 8}, Statuses(Together(8, func(i int) *Answer {
		Equal(t, nil, ws.Host.Sweep(t.Context()))
		return tryUpload([]*Client{ws.Client, sharing.Client}[i%2], ownerOf(lease), "shared.txt", "shared")
	})))

	Equal(t, nil, os.Rename(dir, dir+"-unmounted"))
	download(ws.Client, file).Fails(503, noStorage)
	tryUpload(sharing.Client, ownerOf(lease), "lost.txt", "lost").Fails(503, noStorage)
	Equal(t, nil, os.Rename(dir+"-unmounted", dir))
	Equal(t, "second", download(sharing.Client, file).OK().Body)
}

func TestFilesMoveToANewStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ws := newTimed(t, attachments.Options{Dir: dir})
	file := upload(ws.Client, ownerOf(ws.Create("contract", Values{})), "old.bin", big[:storage.BlockSize+1])
	moving, diskless := ws.Another(storing(attachments.Options{Store: content.Database, Dir: dir})), ws.Another(storing(attachments.Options{Store: content.Database}))
	download(diskless.Client, file).Fails(503, noStorage)
	Equal(t, nil, moving.Host.Sweep(t.Context()))
	ws.sweepAfter(day)
	Equal(t, []any{true, 0}, []any{download(diskless.Client, file).OK().Body == big[:storage.BlockSize+1], len(inFolder(t, dir).parts())})
}
