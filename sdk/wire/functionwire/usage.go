package functionwire

// Usage says what a command does to the usage that an operator may limit.
type Usage string

// Only Growth, the default, is refused at a limit.
const (
	Growth       Usage = "Growth"
	Neutral      Usage = "Neutral"
	ReducesUsage Usage = "ReducesUsage"
)

// Enum lists the effects.
func (Usage) Enum() []Usage { return []Usage{Growth, Neutral, ReducesUsage} }
