package field

import "strings"

// AnchorPrefix starts the key of an anchor. A module declares one with just that, and the model adds its target's id.
const AnchorPrefix = "Anchor"

// IsModuleKey reports whether a field's key starts with a capital, as only those of a module's own do.
func IsModuleKey(key string) bool { return key != "" && key[0] >= 'A' && key[0] <= 'Z' }

// OfModule reports whether the module that the definition belongs to declared the field for itself. Such
// a value stands beside a record's Values. If the field is ReadOnly, nothing but the module sets it.
func (f *Field) OfModule() bool { return f.Type != "" && IsModuleKey(f.Key) }

// IsAnchor reports whether the field leads to the record that its own stands for.
func (f *Field) IsAnchor() bool { return f.Type != "" && strings.HasPrefix(f.Key, AnchorPrefix) }
