package host_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func usageSamples(*testing.T, *Workspace) []request {
	return []request{{name: "usage.get"}, {name: "usage.count"}, {name: "overview.get"}}
}
