package comments

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// The limits of a comment.
const (
	MaxTextSize    = 128 << 10
	MaxRelations   = 100
	MaxLabelLength = 100
	ExcerptLength  = 300
)

// The errors of a comment's content.
var (
	ErrBadText     = fault.Refused("comments.text.invalid", "A comment needs a Text or a file, and its Text has 128 KiB at most.")
	ErrBadQuote    = fault.Refused("comments.quote.invalid", "QuotedId is not the id of another comment that you may see.")
	ErrBadRelation = fault.Refused("comments.relation.invalid", "A relation leads to nothing that you may see.")
)

// draft is what a request wants a comment to say. What is nil stays as it is.
type draft struct {
	text, quotedID *string
	plain          string
	roles          []string
	relations      []commentwire.Relation
	fileIDs        []uuid.UUID
}

// newDraft does all that needs no connection, of which reading the Markdown is the slow part.
func newDraft(req commentwire.UpdateRequest) (*draft, error) {
	d := &draft{text: req.Text, quotedID: req.QuotedID, roles: req.Roles, relations: req.Relations, fileIDs: req.FileIDs}
	switch {
	case len(d.relations) > MaxRelations:
		return nil, ErrBadRelation.Msgf("A comment has %d relations at most.", MaxRelations).At("Relations")
	case len(d.fileIDs) > MaxFiles:
		return nil, ErrBadFile.Msgf("A comment links %d files at most.", MaxFiles).At("FileIds")
	case d.text != nil && len(*d.text) > MaxTextSize:
		return nil, ErrBadText.Msgf("Text may have %d KiB at most.", MaxTextSize>>10).At("Text")
	case d.text != nil && !value.IsStorable(*d.text):
		return nil, op.ErrBadText.New().At("Text")
	case d.text != nil:
		d.plain = plainText(*d.text)
	}
	var problems fault.List
	for i, r := range d.relations {
		given := slices.DeleteFunc([]bool{r.UserID != "", r.CommentID != "", r.Resource != eventwire.Resource{}}, func(is bool) bool { return !is })
		if len(given) != 1 {
			problems.Add(ErrBadRelation.Msgf("A relation has just one of UserId, CommentId and Resource.").At(relationAt(i)))
		} else if utf8.RuneCountInString(r.Label) > MaxLabelLength || strings.ContainsFunc(r.Label, unicode.IsControl) {
			problems.Add(ErrBadRelation.Msgf("A Label is one line of up to %d characters.", MaxLabelLength).At(relationAt(i) + ".Label"))
		}
	}
	return d, problems.Err()
}

// wholeDraft is newDraft for a request that replaces the text, the quote and the relations.
func wholeDraft(req commentwire.CreateRequest) (*draft, error) {
	return newDraft(commentwire.UpdateRequest{
		Text: &req.Text, Roles: req.Roles, QuotedID: &req.QuotedID, Relations: append([]commentwire.Relation{}, req.Relations...), FileIDs: req.FileIDs,
	})
}

func relationAt(i int) string { return fmt.Sprintf("Relations[%d]", i) }

func plainText(markdown string) string { return field.PlainText(value.OfText(markdown)).Text() }

func excerptOf(plain string) string {
	line := strings.Join(strings.Fields(plain), " ")
	if utf8.RuneCountInString(line) > ExcerptLength {
		return fmt.Sprintf("%.*s…", ExcerptLength-1, line)
	}
	return line
}

// apply writes a draft into next, which starts as a copy of old, or blank. Only what it newly points
// to must be visible to the caller.
func (c *change) apply(ctx context.Context, d *draft, old, next *comment) (err error) {
	if d.text != nil {
		next.Text, next.excerpt = *d.text, excerptOf(d.plain)
	}
	if d.roles != nil && !slices.Equal(d.roles, old.roles) {
		if next.roles, err = resource.NewAudience(c.call.Caller, d.roles, principals.RolesPart.In(c.call.Config).Has); err != nil {
			return err
		}
	}
	if d.quotedID != nil {
		next.QuotedID = *d.quotedID
	}
	if d.fileIDs != nil {
		next.FileIDs = d.fileIDs
	}
	if d.relations != nil {
		next.Relations = make([]relation, len(d.relations))
	}
	var users []string
	for i, r := range d.relations {
		ref, _ := c.resources.Resolve(c.call, r.Resource) // One that names nothing is not visible.
		if next.Relations[i] = (relation{r.UserID, r.CommentID, ref, strings.TrimSpace(r.Label)}); r.UserID != "" {
			users = append(users, r.UserID)
		}
	}
	isUser := map[string]bool{}
	if users != nil {
		principals.QueueUsers(c.tx.Batch, users, func(id string, deleted bool) { isUser[id] = !deleted || c.from != nil })
	}
	if err := c.tx.Flush(ctx); err != nil {
		return err
	} else if err := c.look(ctx, old, next); err != nil {
		return err
	}

	var problems fault.List
	if strings.TrimSpace(next.Text) == "" && len(next.FileIDs) == 0 {
		problems.Add(ErrBadText.Msgf("A comment needs a Text or a file.").At("Text"))
	}
	if d.fileIDs != nil {
		c.linkFiles(old, next, &problems)
	}
	if id := next.QuotedID; id != "" && id != old.QuotedID && (id == next.id || !c.canPointTo(id)) {
		problems.Add(ErrBadQuote.New().At("QuotedId"))
	}
	for i, r := range next.Relations[:len(d.relations)] {
		leads := isUser[r.UserID] || c.named[r.Resource].Kind != "" || r.CommentID != next.id && c.canPointTo(r.CommentID)
		if !leads && (!slices.Contains(old.Relations, r) || !c.sees(r) && c.from == nil) {
			problems.Add(ErrBadRelation.New().At(relationAt(i)))
		}
	}
	if d.relations != nil {
		c.keepUnseenRelations(old, next)
	}
	return problems.Err()
}

// canPointTo lets an import bring an answer to a comment that has been deleted since.
func (c *change) canPointTo(id string) bool {
	return c.others[id].isActive() || c.others[id] != nil && c.from != nil
}

// keepUnseenRelations lets an editor send back what they were shown without losing the rest.
func (c *change) keepUnseenRelations(old, next *comment) {
	for _, r := range old.Relations {
		if !c.sees(r) && c.from == nil {
			next.Relations = append(next.Relations, r)
		}
	}
	slices.SortFunc(next.Relations, compareRelations)
	next.Relations = slices.Compact(next.Relations)
}
