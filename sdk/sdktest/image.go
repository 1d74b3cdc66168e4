package sdktest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// ProgramVariable is the environment variable that names the purlin program, if it is not on the PATH.
const ProgramVariable = "PURLIN_PROGRAM"

// image is the data folder of a stopped host that has the workspace applied. Every test's host
// starts from a copy, and so neither makes a database nor builds. It is kept in memory, because
// nothing runs after a package's last test that could remove a folder.
type image struct {
	program, ownerToken string
	// Each folder comes before what it holds.
	files []file
}

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// images holds a func() (*image, error) for each program and workspace.
var images sync.Map

func imageOf(dir string) (*image, error) {
	program, err := exec.LookPath(cmp.Or(os.Getenv(ProgramVariable), "purlin"))
	if err != nil {
		return nil, fmt.Errorf("these tests need the purlin program; put it on the PATH, or its full path in %s: %w", ProgramVariable, err)
	}
	if program, err = filepath.Abs(program); err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	once, _ := images.LoadOrStore([2]string{program, dir}, sync.OnceValues(func() (*image, error) { return makeImage(program, dir) }))
	return once.(func() (*image, error))()
}

func makeImage(program, dir string) (_ *image, err error) {
	password := rand.Text()
	p, err := newProcess(program, "PURLIN_OWNER_PASSWORD="+password)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.remove()) }()
	workspace := filepath.Join(p.dir, "workspace")
	if err := mirror(dir, workspace); err != nil {
		return nil, fmt.Errorf("read the workspace %s: %w", dir, err)
	}
	if err := p.serve(); err != nil {
		return nil, err
	}
	owner := p.client("")
	if err := owner.Login(context.Background(), "owner", password); err != nil {
		return nil, fmt.Errorf("sign in: %w", err)
	}
	apply := exec.CommandContext(context.Background(), program, "apply", ".", "--url", p.url)
	apply.Dir, apply.Env = workspace, append(p.environment(), "PURLIN_TOKEN="+owner.Token)
	if printed, err := apply.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("apply the workspace %s: %w\n%s%s", dir, err, printed, p.log())
	}
	p.stop()
	made := &image{program: program, ownerToken: owner.Token}
	return made, made.read(p.dataDir())
}

func (i *image) read(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		f := file{name: name, mode: info.Mode()}
		if !entry.IsDir() {
			f.content, err = os.ReadFile(filepath.Join(dir, name))
		}
		i.files = append(i.files, f)
		return err
	})
}

func (i *image) restore(dir string) (err error) {
	for _, f := range i.files {
		if name := filepath.Join(dir, f.name); f.mode.IsDir() {
			err = os.Mkdir(name, f.mode.Perm())
		} else {
			err = os.WriteFile(name, f.content, f.mode.Perm())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
