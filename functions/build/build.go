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
	ErrNoToolchain = fault.Refused("project.build.noToolchain", "This host has no go command on its PATH. Deploy through a host that has.")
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

// Builder builds in a folder of its own, one source at a time.
type Builder struct {
	dir  string
	turn chan struct{}
}

// NewBuilder makes a builder. Only one may use the folder.
func NewBuilder(dir string) *Builder { return &Builder{dir: dir, turn: make(chan struct{}, 1)} }

// Build compiles the source into the file artifact.
func (b *Builder) Build(ctx context.Context, source Source, artifact string) error {
	if problem := checkPaths(source.Files); problem != nil {
		return problem
	}
	moduleFiles, err := ModuleFiles(source.Files, "../sdk")
	if err != nil {
		return Diagnose(err.Error())
	}
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return ErrNoToolchain
	}
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}

	files, work := maps.Clone(source.Files), filepath.Join(b.dir, "source")
	maps.Copy(files, moduleFiles)
	files[SchemaFile] = source.Schema
	sdkDir := filepath.Join(b.dir, "sdk")
	if err := errors.Join(os.RemoveAll(work), os.RemoveAll(sdkDir), WriteSDK(sdkDir), WriteFiles(work, files)); err != nil {
		return fmt.Errorf("write the source: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	// -trimpath makes the build cache hold wherever the folder is, and keeps the host's paths out of errors.
	cmd := exec.CommandContext(ctx, goCommand, "build", "-buildmode=exe", "-mod=mod", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", artifact, ".")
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

func checkPaths(files map[string]string) *fault.Error {
	if len(files) > MaxFiles {
		return ErrFailed.Msgf("The source has more than %d files.", MaxFiles)
	}
	hasProgram := false
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if len(name) > MaxPathLength || module.CheckFilePath(name) != nil {
			return ErrFailed.Msgf("%s is no plain, relative path of %d bytes at most.", fault.Quote(name), MaxPathLength)
		}
		if name == path.Dir(SchemaFile) || strings.HasPrefix(name, path.Dir(SchemaFile)+"/") {
			return ErrFailed.Msgf("%s is in the folder schema, which the host generates.", fault.Quote(name))
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, isFile := files[folder]; isFile || folder == "go.mod" || folder == "go.sum" {
				return ErrFailed.Msgf("%s is both a file and a folder.", fault.Quote(folder))
			}
		}
		hasProgram = hasProgram || path.Dir(name) == "." && path.Ext(name) == ".go"
	}
	if !hasProgram {
		return ErrFailed.Msgf("The source needs a main package at its top, such as a file main.go.")
	}
	return nil
}
