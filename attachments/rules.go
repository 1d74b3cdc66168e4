package attachments

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The errors of types of file.
var (
	ErrTypeNotAllowed = fault.Refused("filesystem.file.type.notAllowed", "The workspace does not take files of this extension and media type.")
	ErrBadRule        = fault.Refused("filesystem.rule.invalid", "A rule lists up to 200 extensions, such as pdf or tar.gz, and up to 200 media types, such as application/pdf or image/*.")
)

const maxRuleItems = 200

// documentTypes is wide, since systems declare one and the same document in many ways.
var documentTypes = []string{"application/*", "text/*", "message/*", "model/*", "image/vnd.*", "image/x-*"}

// builtInRules hold unless the workspace has a rule of the same key. None allows a program or a script.
var builtInRules = map[string]filewire.TypeRule{
	"archives":  {Extensions: strings.Fields("7z bz2 gz rar tar tgz xz zip zst"), MediaTypes: documentTypes},
	"documents": {Extensions: strings.Fields("doc docx epub key numbers odg odp ods odt pages pdf ppt pptx rtf vsdx xls xlsx xps"), MediaTypes: documentTypes},
	"drawings":  {Extensions: strings.Fields("dwg dxf ifc igs iges step stl stp"), MediaTypes: documentTypes},
	"images":    {Extensions: strings.Fields("avif bmp gif heic heif ico jfif jpeg jpg png svg tif tiff webp"), MediaTypes: []string{"image/*"}},
	"mail":      {Extensions: strings.Fields("eml ics msg p7m p7s vcf"), MediaTypes: documentTypes},
	"media": {
		Extensions: strings.Fields("aac avi flac m4a m4v mkv mov mp3 mp4 mpeg mpg oga ogg opus wav webm wmv"), MediaTypes: []string{"audio/*", "video/*", "application/ogg"},
	},
	"text": {Extensions: append(strings.Fields("bin csv dat htm html json jsonl log md tsv txt xml yaml yml"), ""), MediaTypes: documentTypes},
}

var (
	rulesPart        = config.NewPart[map[string]filewire.TypeRule]("rules for types of file")
	policyPart       = config.NewPart[*policy]("policy for types of file")
	extensionPattern = regexp.MustCompile(`^(\*|[\pL\pN_+-]{1,32}(\.[\pL\pN_+-]{1,32}){0,3}|)$`)
	mediaTypePattern = regexp.MustCompile(`^(\*|[a-z0-9-]{1,64}/[a-z0-9!#$&^_.+-]{0,127}\*?)$`)
)

// policy is the rules that hold.
type policy struct {
	rules   []filewire.TypeRule
	version int64
	hash    string
	// mediaTypes holds those that each extension may be declared as.
	mediaTypes map[string][]string
}

func newRules(store *config.Store) *section.List[filewire.TypeRule] {
	rules := &section.List[filewire.TypeRule]{
		Kind: "fileType", Plural: "file-types", Managers: op.Configurators, Part: rulesPart, Errors: []*fault.Code{ErrBadRule},
		Key: func(r *filewire.TypeRule) *string { return &r.Key }, Check: checkRule,
		Changed: func(_ *op.Call, tx *txn.Tx, _ *config.Snapshot) {
			tx.Batch.Queue(`UPDATE purlin.file_policy SET version = version + 1`)
		},
	}
	rules.Register(store)
	config.Register(store, policyPart, func(ctx context.Context, db pg.Querier, next *config.Snapshot) (*policy, error) {
		p := newPolicy(rulesPart.In(next))
		return p, db.QueryRow(ctx, `SELECT version FROM purlin.file_policy`).Scan(&p.version)
	})
	return rules
}

func checkRule(_ *op.Call, _ *config.Snapshot, rule *filewire.TypeRule) *fault.Error {
	for i, given := range rule.Extensions {
		if rule.Extensions[i] = strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(given, "*."), ".")); i == maxRuleItems || !extensionPattern.MatchString(rule.Extensions[i]) {
			return ErrBadRule.New().At(fmt.Sprintf("Extensions[%d]", i))
		}
	}
	for i, given := range rule.MediaTypes {
		if rule.MediaTypes[i] = strings.ToLower(strings.TrimPrefix(given, "*/")); i == maxRuleItems || !mediaTypePattern.MatchString(rule.MediaTypes[i]) {
			return ErrBadRule.New().At(fmt.Sprintf("MediaTypes[%d]", i))
		}
	}
	return nil
}

// newPolicy lets the workspace's own rules alone decide on the extensions that they name.
func newPolicy(own map[string]filewire.TypeRule) *policy {
	p := &policy{rules: op.PageByKey(own).Items, mediaTypes: map[string][]string{}}
	isOwn := func(extension string) bool {
		return slices.ContainsFunc(p.rules[:len(own)], func(r filewire.TypeRule) bool { return slices.Contains(r.Extensions, extension) })
	}
	for _, key := range slices.Sorted(maps.Keys(builtInRules)) {
		if rule := builtInRules[key]; own[key].Key == "" {
			p.rules = append(p.rules, filewire.TypeRule{Key: key, Extensions: slices.DeleteFunc(slices.Clone(rule.Extensions), isOwn), MediaTypes: rule.MediaTypes})
		}
	}
	for _, rule := range p.rules {
		for _, extension := range rule.Extensions {
			p.mediaTypes[extension] = append(p.mediaTypes[extension], rule.MediaTypes...)
		}
	}
	p.hash = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", p.rules)))
	return p
}

// extensionOf returns the longest ending of a name that a rule has, or else its last.
func (p *policy) extensionOf(name string) (extension string, hasRule bool) {
	var more bool
	for rest := strings.ToLower(strings.TrimRight(name, ". ")); ; extension = rest {
		if _, rest, more = strings.Cut(rest, "."); !more {
			_, hasRule = p.mediaTypes[extension]
			return extension, hasRule
		} else if _, hasRule = p.mediaTypes[rest]; hasRule && rest != "" {
			return rest, true
		}
	}
}

// check goes by the extension alone if no type is declared.
func (p *policy) check(name, declared string) error {
	extension, hasRule := p.extensionOf(name)
	if slices.ContainsFunc(p.mediaTypes[map[bool]string{true: extension, false: "*"}[hasRule]], func(allowed string) bool {
		start, isFamily := strings.CutSuffix(allowed, "*")
		return declared == "" || declared == allowed || isFamily && strings.HasPrefix(declared, start)
	}) {
		return nil
	}
	return ErrTypeNotAllowed.Msgf("No rule of admin/file-types allows the extension %s with the media type %s.", fault.Quote(extension), cmp.Or(declared, anyBytes)).At("Name").
		With("Extension", extension).With("MediaType", declared).With("PolicyVersion", p.version).With("PolicyHash", p.hash)
}
