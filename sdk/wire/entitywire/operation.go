package entitywire

// RecordCategory starts the key of each operation on a record.
const RecordCategory = "record"

// The operations on a record that an invariant can guard.
const (
	RecordCreate  = "record.Create"
	RecordUpdate  = "record.Update"
	RecordArchive = "record.Archive"
	RecordRestore = "record.Restore"
	RecordDelete  = "record.Delete"
	RecordMerge   = "record.Merge"
	RecordAssign  = "record.Assign"
	RecordComment = "record.Comment"
	RecordAttach  = "record.Attach"
	RecordDetach  = "record.Detach"
	RecordTag     = "record.Tag"
)

// RecordOperations lists them.
func RecordOperations() []string {
	return []string{
		RecordCreate, RecordUpdate, RecordArchive, RecordRestore, RecordDelete, RecordMerge,
		RecordAssign, RecordComment, RecordAttach, RecordDetach, RecordTag,
	}
}
