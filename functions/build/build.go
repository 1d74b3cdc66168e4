// Package build compiles a workspace's Go source with the machine's toolchain, against the SDK
// that the host embeds and a package generated from the definitions.
package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/mod/module"

	"github.com/purlin/purlin/internal/fault"
)

// The limits of a build.
const (
	MaxFiles      = 2000
	MaxPathLength = 200
	Timeout       = 10 * time.Minute
)

// Platform names the systems on which this host's artifacts run.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// The errors of a build.
var (
	ErrFailed      = fault.Refused("project.build.failed", "The source does not build, or its declarations are not valid.")
	ErrNoToolchain = fault.Refused("project.build.noToolchain", "This host has no go command. Install Go, name it with --go-command, or deploy through a host that has one.")
)

// Source is everything that a build is made from.
type Source struct {
	Files  map[string]string
	Schema string
}

// Digest is the same for two sources exactly when they would build the same program.
func (s Source) Digest(more string) string { return digest(s.Files, s.Schema, sdk().digest, more) }

// FilesDigest is the same for two sources exactly when their own files are.
func (s Source) FilesDigest() string { return digest(s.Files) }

func (s Source) withSchema() map[string]string {
	files := map[string]string{SchemaFile: s.Schema}
	maps.Copy(files, s.Files)
	return files
}

// folder returns the files of a folder in which the source builds, if the SDK is in sdkDir.
func (s Source) folder(sdkDir string) (map[string]string, error) {
	files := s.withSchema()
	moduleFiles, err := ModuleFiles(s.Files, sdkDir)
	maps.Copy(files, moduleFiles)
	return files, err
}

// Builder builds in a folder of its own, one source at a time.
type Builder struct {
	dir, goCommand string
	turn           chan struct{}
}

// NewBuilder makes a builder. Only one may use the folder.
func NewBuilder(dir, goCommand string) *Builder {
	return &Builder{dir: dir, goCommand: goCommand, turn: make(chan struct{}, 1)}
}

// HasToolchain reports whether the go command is there.
func (b *Builder) HasToolchain() bool { return b.findGo() != "" }

func (b *Builder) findGo() string {
	found, err := exec.LookPath(b.goCommand)
	if err == nil {
		found, err = filepath.Abs(found) // It runs in another folder.
	}
	if err != nil {
		return ""
	}
	return found
}

// Build compiles the source, whose paths have passed CheckPaths, into the file artifact.
func (b *Builder) Build(ctx context.Context, source Source, artifact string) error {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(source.Files)), func(name string) bool { return path.Dir(name) == "." && path.Ext(name) == ".go" }) {
		return errNoProgram()
	}
	files, err := source.folder("../sdk")
	if err != nil {
		return Diagnose(err.Error())
	}
	goCommand := b.findGo()
	if goCommand == "" {
		return ErrNoToolchain
	}
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}

	work, sdkDir := filepath.Join(b.dir, "source"), filepath.Join(b.dir, "sdk")
	if err := errors.Join(os.RemoveAll(work), os.RemoveAll(sdkDir), WriteSDK(sdkDir), WriteFiles(work, files)); err != nil {
		return fmt.Errorf("write the source: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	// -mod=readonly takes only the modules that go.mod and go.sum pin, so that a rebuild gets the same ones.
	// -trimpath makes the build cache hold wherever the folder is, and keeps the host's paths out of errors.
	cmd := exec.CommandContext(ctx, goCommand, "build", "-buildmode=exe", "-mod=readonly", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", artifact, ".")
	cmd.Dir, cmd.Env = work, b.environment()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // Its compilers too.
	printed, err := cmd.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed && ctx.Err() == nil {
		return Diagnose(strings.ReplaceAll(string(printed), work+"/", ""))
	}
	return errors.Join(ctx.Err(), err)
}

func (b *Builder) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "PURLIN_") || strings.HasPrefix(variable, "PG")
	})
	if _, err := os.UserHomeDir(); err != nil { // As under some service managers. Go keeps its caches there.
		env = append(env, "HOME="+filepath.Join(b.dir, "home"))
	}
	return append(env, "CGO_ENABLED=0", "GOWORK=off", "GO111MODULE=on", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
}

func errNoProgram() error {
	return ErrFailed.Msgf("The source needs a main package at its top, such as a file main.go.")
}

// CheckPaths makes sure that there are files, and that they can be written into one folder.
func CheckPaths(files map[string]string) error {
	if len(files) == 0 {
		return errNoProgram()
	}
	if len(files) > MaxFiles {
		return ErrFailed.Msgf("The source has more than %d files.", MaxFiles)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if len(name) > MaxPathLength || module.CheckFilePath(name) != nil {
			return ErrFailed.Msgf("%s is no plain, relative path of %d bytes at most.", fault.Quote(name), MaxPathLength)
		}
		if name == path.Dir(SchemaFile) || strings.HasPrefix(name, path.Dir(SchemaFile)+"/") {
			return ErrFailed.Msgf("%s is in the folder schema, which the host generates.", fault.Quote(name))
		}
		if name == ".purlin" || strings.HasPrefix(name, ".purlin/") {
			return ErrFailed.Msgf("%s is in the folder .purlin, which the host generates.", fault.Quote(name))
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, isFile := files[folder]; isFile || folder == "go.mod" || folder == "go.sum" {
				return ErrFailed.Msgf("%s is both a file and a folder.", fault.Quote(folder))
			}
		}
	}
	return nil
}
