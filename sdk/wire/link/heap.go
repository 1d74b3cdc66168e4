package link

// reserve is never touched, so it takes address space and no memory.
var reserve []byte //nolint:unused // Being reachable is its use.

// ReserveHeap makes the collector run less often while the heap is small. Host and epoch keep a
// few megabytes and allocate hundreds a second, so Go would otherwise collect without pause.
// Unlike a higher GOGC, it costs a large heap no more than a small one.
func ReserveHeap() { reserve = make([]byte, 16<<20) }
