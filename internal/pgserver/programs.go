package pgserver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/purlin/purlin/internal/pg"
)

// installedFolders are where packages put the server's programs, which is seldom on the PATH.
var installedFolders = []string{
	"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

// findPrograms returns the folder of the newest PostgreSQL or, for a cluster that exists, of its
// own version. With chosen set, no other folder is considered.
func findPrograms(ctx context.Context, chosen, cluster string) (string, error) {
	stamp, _ := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	needed, _ := strconv.Atoi(strings.TrimSpace(string(stamp)))
	best, newest := "", pg.MinServerVersion-1
	for _, folder := range foldersOf(chosen) {
		if _, err := os.Stat(filepath.Join(folder, "initdb")); err != nil {
			continue
		}
		if major := majorVersion(ctx, folder, "postgres"); major > newest && (needed == 0 || major == needed) {
			best, newest = folder, major
		}
	}
	switch {
	case best != "":
		return filepath.Abs(best)
	case needed != 0:
		return "", fmt.Errorf("the data folder holds a PostgreSQL %d database, and that version's server programs are not installed; "+
			"install them, or name their folder with --postgres-bin", needed)
	default:
		return "", fmt.Errorf("the server programs of PostgreSQL %d or newer are not installed; install them "+
			"(apt-get install postgresql, or brew install postgresql), name their folder with --postgres-bin, or use --database-url", pg.MinServerVersion)
	}
}

// FindClient returns the oldest installed client program, such as pg_dump, that has at least a major version, and its own.
// A newer one may write settings that the server does not know.
func FindClient(ctx context.Context, chosen, program string, atLeast int) (path string, major int, _ error) {
	for _, folder := range foldersOf(chosen) {
		if found := majorVersion(ctx, folder, program); found >= atLeast && (major == 0 || found < major) {
			path, major = filepath.Join(folder, program), found
		}
	}
	if major == 0 {
		return "", 0, fmt.Errorf("%s of PostgreSQL %d or newer is not installed; install it, or name its folder with --postgres-bin", program, atLeast)
	}
	return path, major, nil
}

func foldersOf(chosen string) []string {
	if chosen != "" {
		return []string{chosen}
	}
	folders := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range installedFolders {
		matches, _ := filepath.Glob(pattern)
		folders = append(folders, matches...)
	}
	return folders
}

// majorVersion returns 0 if the folder lacks the program.
func majorVersion(ctx context.Context, folder, program string) (major int) {
	printed, _ := exec.CommandContext(ctx, folder+string(filepath.Separator)+program, "--version").Output()
	_, _ = fmt.Sscanf(string(printed), program+" (PostgreSQL) %d", &major)
	return major
}
