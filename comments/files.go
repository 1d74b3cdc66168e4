package comments

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/internal/fault"
)

// MaxFiles is how many files a comment links.
const MaxFiles = 50

// What can be wrong with a comment's files, or be done to them.
var (
	ErrBadFile     = fault.Refused("comments.file.invalid", "FileIds lists up to 50 attachments of the comment's owner that you may see.")
	WarnRestricted = fault.Warning("comments.file.restricted", "A file of the internal note had a wider audience, and is now kept to the note's roles.")
)

func fileAt(i int) string { return fmt.Sprintf("FileIds[%d]", i) }

// isAttached reports whether the caller sees a file among the attachments of the comment's own owner.
func (c *change) isAttached(id uuid.UUID, to *comment) bool {
	return c.seesFile(id) && c.files[id].Owner == to.owner
}

// linkFiles checks the files that next was given. Those of old that an editor was not shown stay.
func (c *change) linkFiles(old, next *comment, problems *fault.List) {
	given := next.FileIDs
	next.FileIDs = nil
	for i, id := range given {
		if !c.isAttached(id, next) && (!slices.Contains(old.FileIDs, id) || !c.showsLink(id)) {
			problems.Add(ErrBadFile.Msgf("This is no attachment of the comment's owner that you may see.").At(fileAt(i)))
		} else if !slices.Contains(next.FileIDs, id) {
			next.FileIDs = append(next.FileIDs, id)
		}
	}
	for _, id := range old.FileIDs {
		if !c.showsLink(id) {
			next.FileIDs = append(next.FileIDs, id)
		}
	}
}

// restrictFiles keeps a note's files to its roles, and the images in its text too. A file that was
// shared on purpose after it joined the note stays shared, until the note's roles change.
func (c *change) restrictFiles(ctx context.Context, old, next *comment) error {
	if len(next.roles) == 0 {
		return nil
	}
	settled := map[uuid.UUID]bool{}
	if slices.Equal(old.roles, next.roles) {
		for _, id := range old.filesAndImages() {
			settled[id] = true
		}
	}
	ids := slices.DeleteFunc(next.filesAndImages(), func(id uuid.UUID) bool { return settled[id] })
	if err := c.findFiles(ctx, ids); err != nil {
		return err
	}
	for _, id := range ids {
		if settled[id] || !c.isAttached(id, next) {
			continue
		}
		settled[id] = true
		changed, err := c.attachments.Restrict(ctx, c.call, c.tx, c.files[id], next.roles, c.from)
		if problem := fault.From(err); problem != nil {
			return problem.Clone().With("FileId", id)
		} else if err != nil {
			return err
		} else if changed {
			c.warnings = append(c.warnings, WarnRestricted.New().With("FileId", id))
		}
	}
	if err := c.tx.Flush(ctx); err != nil {
		return err
	}
	return c.findFiles(ctx, next.FileIDs)
}

func (c *comment) filesAndImages() []uuid.UUID {
	return slices.Concat(c.FileIDs, attachments.ImagesIn(c.Text))
}
