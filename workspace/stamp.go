package workspace

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/section"
)

// An export ends a file with a stamp if it holds an edit made on the host. The stamp is in the file,
// and not on the host or beside the file, so that another copy of the folder, or a file that git has
// put back, does not count as holding the edit.

const stampLead = " purlin: holds the host's edit "

var stampLine = regexp.MustCompile(`(?m)^(?:#|//)` + stampLead + `(\w+)\r?$\n?`)

// stamp stands for one state of an item, until the next apply that changes anything.
func (a applied) stamp(id string, current state) string {
	sum := sha256.Sum256([]byte(a[generation] + id + current.digest))
	return fmt.Sprintf("%x", sum[:8])
}

// addStamps marks the files of a section's export that hold edits.
func (a applied) addStamps(files map[string]string, states map[string]state) {
	names := slices.Sorted(maps.Keys(files))
	first := slices.IndexFunc(names, takesStamp)
	for _, id := range slices.Sorted(maps.Keys(states)) {
		if item := states[id]; first >= 0 && len(a) > 0 && item.digest != a.left(id) {
			name, comment := cmp.Or(item.file, names[first]), "#"
			if !section.IsYAML(name) {
				comment = "//"
			}
			files[name] += "\n" + comment + stampLead + a.stamp(id, item) + "\n"
		}
	}
}

func takesStamp(name string) bool {
	return !strings.HasPrefix(name, "assets/") && name != functions.OutdatedFile && (section.IsYAML(name) || path.Ext(name) == ".go")
}

// takeStamps returns the stamps in the files, and the files without those that end them. One that
// the file has grown past stays, as a comment, so that its lines keep their numbers.
func takeStamps(files map[string]string) (_ map[string]string, stamps map[string]bool) {
	files, stamps = maps.Clone(files), map[string]bool{}
	for name, content := range files {
		if !takesStamp(name) {
			continue
		}
		for _, at := range slices.Backward(stampLine.FindAllStringSubmatchIndex(content, -1)) {
			if stamps[content[at[2]:at[3]]] = true; at[1] == len(content) {
				content = strings.TrimSuffix(strings.TrimSuffix(content[:at[0]], "\n"), "\r")
			}
		}
		files[name] = content
	}
	return files, stamps
}
